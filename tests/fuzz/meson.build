foreach name : [
  'biovision',
  'film',
  'frame',
  'key',
  'key_map',
  'options',
  'path',
  'picture',
  'ray',
  'shot',
]
  executable(
    'fuzz_' + name,
    'fuzz_@0@.c'.format(name),
    dependencies: internals,
    link_args: '-fsanitize=fuzzer',
  )
endforeach
