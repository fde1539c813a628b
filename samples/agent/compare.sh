#!/usr/bin/env bash
# compare.sh [LOG2_LENGTH]: times OrdinaryProgram without and with the agent that `make dist` built,
# and fails if their results differ.
set -euo pipefail
here=$(dirname "$0")
agent=${UPSWEEP_AGENT:-$here/../../dist/upsweep-agent.jar}

plain=$(java "$here/OrdinaryProgram.java" "$@")
echo "Without the agent:"$'\n'"$plain"
helped=$(java --enable-native-access=ALL-UNNAMED -javaagent:"$agent"=report "$here/OrdinaryProgram.java" "$@")
echo "With the agent:"$'\n'"$helped"
diff <(grep -o 'checksum.*' <<<"$plain") <(grep -o 'checksum.*' <<<"$helped")
echo "The checksums are the same."
