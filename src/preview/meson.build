library_sources += files(
  'describe.c',
  'frames.c',
  'pick.c',
  'preview.c',
  'question.c',
  'queue.c',
  'server.c',
  'session.c',
)

library_sources += custom_target(
  input: files(
    'page/controls.js',
    'page/curves.js',
    'page/index.html',
    'page/link.js',
    'page/main.js',
    'page/style.css',
    'page/timeline.js',
    'page/view.js',
  ),
  output: 'page.c',
  command: [find_program('../../scripts/embed.py'), '@OUTPUT@', '@INPUT@'],
)

# Only the header: it is loaded at run time, so that batch runs do not pay for it and for GnuTLS.
libraries += dependency('libmicrohttpd', version: '>=0.9.71', include_type: 'system').partial_dependency(
  compile_args: true,
  includes: true,
)
