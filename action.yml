name: warplint
description: Annotates CUDA performance mistakes, with no GPU and no toolkit
inputs:
  args:
    description: warplint's arguments, one on each line
    default: ''
runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/ccache
          ~/.cache/warplint
        key: warplint-${{ runner.arch }}-${{ github.sha }}
        restore-keys: warplint-${{ runner.arch }}-
    - shell: bash
      env:
        ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/tools/action.sh"'
