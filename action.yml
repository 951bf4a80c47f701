name: mcp2postman
description: Test an MCP server, with a summary of the run and a mark on each failed scenario step
branding:
  icon: check-circle
  color: orange

inputs:
  args:
    description: What follows `mcp2postman test`, as bash reads it. Without a target, mcp2postman.yaml applies.
    default: ""
  working-directory:
    description: The folder to run in, within the workspace
    default: .

runs:
  using: composite
  steps:
    - name: Test the server
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MCP2POSTMAN_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/.ci/action"
