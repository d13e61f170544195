# llama.cpp's real server on a tiny untrained model, for test/engine/models/llama.test.ts. Sourced by .ci/run.

start_llama() {
  local model_writer=../shared/llama/blank-model.mjs
  if [[ ! -f $model_writer ]] || ! command -v micromamba >/dev/null; then
    echo "Skipped the llama.cpp tests: they need $model_writer and micromamba."
    return
  fi

  local prefix=${REINS_TEST_LLAMA_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/reins/llama}
  [[ -x $prefix/bin/llama-server ]] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "llama.cpp=*=cpu*"

  local work port pid
  work=$(mktemp -d)
  node "$model_writer" "$work/blank.gguf"
  port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => s.close(console.log(`${s.address().port}`)))')
  "$prefix/bin/llama-server" --model "$work/blank.gguf" --host 127.0.0.1 --port "$port" \
    --jinja --offline --parallel 1 --threads 1 --ctx-size 32768 >"$work/log" 2>&1 &
  pid=$!
  cleanups+=("kill $pid" "rm -r '$work'")

  export REINS_TEST_LLAMA_URL=http://127.0.0.1:$port
  for _ in {1..300}; do
    curl --silent --fail --noproxy '*' "$REINS_TEST_LLAMA_URL/health" >/dev/null && return
    kill -0 "$pid" 2>/dev/null || break
    sleep 0.2
  done
  cat "$work/log" >&2
  echo "llama.cpp did not start." >&2
  return 1
}

start_llama
