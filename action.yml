name: cli-audit
description: Fail the job when a command-line program is not fit for AI agents to call
branding:
  icon: terminal
  color: green

inputs:
  target:
    description: A path, a name on PATH, or several words such as `python3 -m mytool`. By default, cli-audit.toml names it.
  require:
    description: The level that the gate needs; none, agent-friendly, agent-ready or agent-native
  spec:
    description: The edition of the spec; 0.1, 0.1-strict or 0.2
  baseline:
    description: A committed snapshot. The gate is then that nothing got worse.
  config:
    description: A config to read in place of the project's cli-audit.toml
  working-directory:
    description: The folder that the other inputs are relative to
    default: .
  args:
    description: More flags for `cli-audit check`. Quotes group words, and nothing is expanded.

outputs:
  level:
    description: none, agent-friendly, agent-ready or agent-native; empty for a partial audit
    value: ${{ steps.audit.outputs.level }}
  gate:
    description: passed or failed; empty when the audit could not be done
    value: ${{ steps.audit.outputs.gate }}
  passed:
    description: How many rules passed
    value: ${{ steps.audit.outputs.passed }}
  failed:
    description: How many rules failed
    value: ${{ steps.audit.outputs.failed }}
  unverified:
    description: How many rules could not be exercised
    value: ${{ steps.audit.outputs.unverified }}
  skipped:
    description: How many rules do not apply
    value: ${{ steps.audit.outputs.skipped }}
  waived:
    description: How many rules are waived
    value: ${{ steps.audit.outputs.waived }}
  report:
    description: The path of the JSON report
    value: ${{ steps.audit.outputs.report }}

runs:
  using: composite
  steps:
    # This step comes first: after a nested action, the runner may name that action's repository instead.
    - name: Look for a released binary
      id: fetch
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/action/fetch.sh"'

    - name: Restore an earlier build
      id: cache
      if: steps.fetch.outputs.ready != 'true'
      uses: actions/cache/restore@668228422ae6a00e4ad889ee87cd7109ec5666a7 # v5.0.4
      with:
        path: ${{ steps.fetch.outputs.prefix }}
        key: ${{ steps.fetch.outputs.key }}

    - name: Build
      id: build
      if: steps.fetch.outputs.ready != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # From here, the audited project's toolchain file has no say.
      working-directory: ${{ github.action_path }}
      env:
        PREFIX: ${{ steps.fetch.outputs.prefix }}
      run: cargo install --locked --path . --root "$PREFIX" --target-dir "$PREFIX-build"

    # Saved before the audit, because a job that fails saves nothing at its end.
    - name: Save the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@668228422ae6a00e4ad889ee87cd7109ec5666a7 # v5.0.4
      with:
        path: ${{ steps.fetch.outputs.prefix }}
        key: ${{ steps.fetch.outputs.key }}

    - name: Audit
      id: audit
      shell: bash
      env:
        CLI_AUDIT: ${{ steps.fetch.outputs.prefix }}/bin/cli-audit
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_REQUIRE: ${{ inputs.require }}
        INPUT_SPEC: ${{ inputs.spec }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/action/audit.sh"'
