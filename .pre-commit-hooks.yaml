- id: warplint
  name: warplint
  description: Finds CUDA bugs and slow code, with the warplint on PATH
  entry: warplint
  language: system
  files: \.(cuh?|py)$
  require_serial: true
- id: warplint-wheel
  name: warplint
  description: The same, with the wheel that the first of its args names
  entry: tools/wheel/run.sh
  language: script
  files: \.(cuh?|py)$
  require_serial: true
- id: warplint-build
  name: warplint
  description: The same, with a warplint that is built on first use
  entry: tools/dev run
  language: script
  files: \.(cuh?|py)$
  require_serial: true
