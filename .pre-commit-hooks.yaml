- id: warplint
  name: warplint
  description: Finds CUDA performance mistakes, with the warplint on PATH
  entry: warplint
  language: system
  files: \.cuh?$
  require_serial: true
- id: warplint-build
  name: warplint
  description: The same, with a warplint that is built on first use
  entry: tools/dev run
  language: script
  files: \.cuh?$
  require_serial: true
