name: mcp-migrate
description: Show what moving to the MCP TypeScript SDK v2 would change, as a job summary, annotations and a patch
branding:
  icon: arrow-up-circle
  color: blue

inputs:
  paths:
    description: Files and folders to migrate, one on each line
    default: .
  working-directory:
    description: The folder that paths and globs start from
    default: .
  ignore:
    description: Globs of files to leave alone, one on each line
    default: ""
  only:
    description: Apply just these rule ids
    default: ""
  skip:
    description: Leave out these rule ids
    default: ""
  zod:
    description: "`keep` or `upgrade`, to override the decision on zod 3"
    default: ""
  partial:
    description: Migrate the rest of a package that must keep a part on v1
    default: "false"
  stateless:
    description: Also move the serving code to the 2026-07-28 protocol
    default: "false"
  typecheck:
    description: Type-check the plan, and repair the kinds of error that are known
    default: "true"
  comment:
    description: "Keep one comment on the pull request up to date. Needs `pull-requests: write`"
    default: "false"
  verify:
    description: Start the server before and after the migration and fail if they differ. This runs the project's code
    default: "false"
  entry:
    description: The file that starts the server, for `verify`, if it is not found
    default: ""
  against:
    description: The revision that `verify` compares with. By default the base, if that is on v1 and the head is not
    default: ""
  header:
    description: "`Name: value` for `verify` to send to the server's route, one on each line"
    default: ""
  route:
    description: Where the server serves MCP, for `verify`, if its source does not show it. One path on each line
    default: ""
  env-file:
    description: A file of variables for the server that `verify` starts
    default: ""
  test:
    description: "`true` or a command: `verify` also runs the project's tests before and after"
    default: "false"
  build:
    description: "`true` or a command: `verify` builds each side, and runs what that writes"
    default: "false"
  check:
    description: Fail if anything would change or is left to do
    default: "false"
  name:
    description: Names the artifact and the comment. Give each use in one workflow its own
    default: mcp-migrate
  github-token:
    description: The token to comment with
    default: ${{ github.token }}

outputs:
  changed:
    description: "`true` if the migration would change a file"
    value: ${{ steps.report.outputs.changed }}
  left:
    description: The number of places that are left to do by hand
    value: ${{ steps.report.outputs.left }}
  patch:
    description: The path of the patch, for `git apply`
    value: ${{ steps.report.outputs.patch }}

runs:
  using: composite
  steps:
    - name: Build mcp-migrate
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/action.cjs ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          npm run build
        fi

    - name: Plan the migration
      id: report
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_ONLY: ${{ inputs.only }}
        INPUT_SKIP: ${{ inputs.skip }}
        INPUT_ZOD: ${{ inputs.zod }}
        INPUT_PARTIAL: ${{ inputs.partial }}
        INPUT_STATELESS: ${{ inputs.stateless }}
        INPUT_TYPECHECK: ${{ inputs.typecheck }}
        INPUT_VERIFY: ${{ inputs.verify }}
        INPUT_ENTRY: ${{ inputs.entry }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_HEADER: ${{ inputs.header }}
        INPUT_ROUTE: ${{ inputs.route }}
        INPUT_ENV_FILE: ${{ inputs.env-file }}
        INPUT_TEST: ${{ inputs.test }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_CHECK: ${{ inputs.check }}
      run: node "$GITHUB_ACTION_PATH/dist/action.cjs" report

    - name: Upload the patch
      if: steps.report.outputs.changed == 'true'
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.report.outputs.patch }}
        overwrite: true

    - name: Comment on the pull request
      if: inputs.comment == 'true'
      shell: bash
      env:
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_COMMENT_FILE: ${{ steps.report.outputs.comment }}
        INPUT_PENDING: ${{ steps.report.outputs.pending }}
      run: node "$GITHUB_ACTION_PATH/dist/action.cjs" comment

    - name: Fail the check
      if: steps.report.outputs.failed == 'true'
      shell: bash
      run: |
        echo "The migration is not finished, or not verified. See the job summary."
        exit 1
