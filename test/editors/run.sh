#!/usr/bin/env bash
# For CI on Debian: installs the editors, Chromium and actionlint, then runs the checks that need them.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools="${MCP_MIGRATE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/mcp-migrate-tools}"
if [ ! -x "$tools/env/bin/code-server" ]; then
  micromamba create -y -q -p "$tools/env" --override-channels -c conda-forge nvim code-server actionlint
fi
if ! command -v chromium >/dev/null || ! command -v ps >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium procps fonts-dejavu-core
fi

# code-server needs the Node that came with it, and nothing else should get that one.
mkdir -p "$tools/bin"
for program in nvim code-server actionlint; do
  printf '#!/bin/bash\nPATH=%q:$PATH exec %q "$@"\n' "$tools/env/bin" "$tools/env/bin/$program" >"$tools/bin/$program"
  chmod +x "$tools/bin/$program"
done
PATH="$tools/bin:$PATH" npm run test:editors
