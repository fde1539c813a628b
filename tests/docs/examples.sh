#!/usr/bin/env bash
# Compiles the code in the pages given as arguments, by default the README and the manual. Errors
# have the page's line numbers.
#
# A block that declares a class or has an #include is compiled as it stands. Any other Java or C++
# is the body of a method, whose free names are declared in Given.java or given.hpp. A kernel in a
# Java text block is compiled too. A block in a language that is not listed below is an error.
set -euo pipefail
cd "$(dirname "$0")/../.."
(($# > 0)) || set -- README.md docs/*.md
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  echo "$page:$line: $1" >&2
  exit 1
}

# The functions below take the block from $code, and its place from $page and $start.
padded() { printf "%$((start - 1))s" '' | tr ' ' '\n' && cat; }
located() { printf '#line %d "%s"\n%s' "$start" "$page" "$code"; }

add_java() {
  local folder=$work/$page/$start given=Given name
  local class=$'(^|\n)(public |final )*class ([A-Za-z]+)' kernel='"""(.*__global__.*)"""'
  mkdir -p "$folder"
  if [[ $code =~ $class ]]; then
    padded <<<"$code" >"$folder/${BASH_REMATCH[3]}.java"
  else
    name=$(basename "$page" .md | sed -E 's/(^|-)(.)/\u\2/g')Page
    ! grep -q "class $name " tests/docs/Given.java || given=Given.$name
    {
      printf 'import %s.*;' io.upsweep{,.lambda,.spark} jcuda.jcudpp
      sed -n '/^import /p' <<<"$code" | tr -d '\n'
      # The `if` lets an example end in a return.
      printf 'class %s extends %s {Object run() throws Exception {if (true) {' "$name$start" "$given"
      echo "$code}return null;}}" | padded | sed 's/^import .*//'
    } >"$folder/$name$start.java"
  fi
  [[ ! $code =~ $kernel ]] || code=${BASH_REMATCH[1]} compile_cuda
}

add_cpp() {
  if [[ $code == *'#include'* ]]; then
    compile_cpp <<<"$(located)"
  else
    printf 'void example_%d() {\n%s\n}\n' $((++examples)) "$(located)" >>"$work/examples.cpp"
  fi
}

compile_cpp() { "$CXX" -std=c++20 -fsyntax-only -Iprimitives/include -x c++ "$@" -; }
compile_c() { located | "$CC" -std=c89 -fsyntax-only -Iprimitives/include -x c -; }
compile_cuda() {
  located >"$work/kernel.cu"
  nvcc -ccbin "$CXX" -std=c++20 -Iprimitives/include --ptx -o /dev/null "$work/kernel.cu"
}

take_block() {
  case $language in
    java) add_java ;;
    cpp) add_cpp ;;
    c) compile_c ;;
    cuda) compile_cuda ;;
    sh) padded <<<"$code" | bash -n || fail "not a shell script" ;;
    text | xml | cmake | properties) ;;
    *) line=$((start - 1)) fail "name the block's language; output is 'text'" ;;
  esac
}

examples=0
: >"$work/examples.cpp"
for page; do
  line=0 start=0 previous=
  while IFS= read -r text; do
    ((++line))
    if ((start > 0)) && [[ $text == '```' ]]; then
      take_block
      start=0
    elif ((start > 0)); then
      code+=$text$'\n'
    elif [[ $text == '```'* ]]; then
      language=${text:3} start=$((line + 1)) code=
    elif [[ $text =~ ^[\ \>]*(\`{3}|~{3}|\<pre) || -z $previous && $text =~ ^(\ {4}|$'\t') ]]; then
      fail 'start a block with three backticks in the first column'
    fi
    previous=$text
  done <"$page"
  ((start == 0)) || fail "the block from line $start has no end"
done

compile_cpp -include tests/docs/given.hpp <"$work/examples.cpp"
mapfile -t sources < <(find "$work" -name '*.java')
javac -proc:none -cp "dist/lib/*:$(cat java/spark/target/spark.classpath)" -d "$work" \
  tests/docs/Given.java "${sources[@]}"
echo "The examples of $# pages compile"
