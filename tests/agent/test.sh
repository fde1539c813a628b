#!/usr/bin/env bash
# Runs the agent's sample, and has Maven build a project with and without the agent.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

samples/agent/compare.sh 18

echo "== Maven under the agent"
mkdir -p "$work/src/main/java"
cp samples/agent/OrdinaryProgram.java "$work/src/main/java"
javac -d "$work/processor" tests/agent/MedianProcessor.java
cat >"$work/pom.xml" <<END
<project>
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.upsweep</groupId>
    <artifactId>upsweep-parent</artifactId>
    <version>$(sed -n 's|^  <version>\(.*\)</version>|\1|p' java/pom.xml)</version>
    <relativePath>$(realpath --relative-to="$work" java)</relativePath>
  </parent>
  <artifactId>ordinary</artifactId>
  <properties><module.name>ordinary</module.name></properties>
  <build><plugins><plugin>
    <artifactId>maven-compiler-plugin</artifactId>
    <configuration>
      <compilerArgs combine.self="override">
        <arg>-processorpath</arg><arg>$work/processor</arg>
        <arg>-processor</arg><arg>MedianProcessor</arg>
      </compilerArgs>
    </configuration>
  </plugin></plugins></build>
</project>
END
build() {
  rm -rf "$work/target"
  MAVEN_OPTS="${MAVEN_OPTS:-} $1" mvn --batch-mode --quiet --file "$work" package >&2
  cat "$work"/target/*.jar | sha256sum
}
plain=$(build "")
helped=$(build "-javaagent:$PWD/dist/upsweep-agent.jar=always,report" 2>"$work/report")
[[ $plain == "$helped" ]]
[[ -s $work/target/classes/median.txt ]]
grep -A1 'Arrays.sort at MedianProcessor' "$work/report" | grep -B1 '1 offloaded'
if grep 'cannot be rewritten' "$work/report"; then
  exit 1
fi
echo "The jars are the same."
