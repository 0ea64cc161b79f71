library_sources += files(
  'composite.c',
  'describe.c',
  'film.c',
  'happenings.c',
  'layout.c',
  'mix.c',
  'pool.c',
  'recipe.c',
  'reels.c',
  'review.c',
  'source.c',
)
