library_sources += files(
  'describe.c',
  'edits.c',
  'film.c',
  'happenings.c',
  'layout.c',
  'mix.c',
  'pool.c',
  'recipe.c',
  'review.c',
  'source.c',
)
