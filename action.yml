name: warplint
description: Annotates CUDA bugs and slow code, with no GPU and no toolkit
inputs:
  args:
    description: warplint's arguments, one on each line
    default: ''
  wheel:
    description: The path or URL of warplint's wheel, which saves building it
    default: ''
runs:
  using: composite
  steps:
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: |
          ~/.cache/ccache
          ~/.cache/warplint
        key: warplint-${{ runner.arch }}-${{ github.sha }}
        restore-keys: warplint-${{ runner.arch }}-
    - shell: bash
      env:
        ARGS: ${{ inputs.args }}
        WHEEL: ${{ inputs.wheel }}
      run: '"$GITHUB_ACTION_PATH/tools/action.sh"'
    # A run with findings fails, and the next one needs its cache most.
    - if: always() && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: |
          ~/.cache/ccache
          ~/.cache/warplint
        key: ${{ steps.cache.outputs.cache-primary-key }}
