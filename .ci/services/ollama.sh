# Ollama on a small trained model, for e2e/trained. Sourced by .ci/run, which calls start_ollama when the tests before it
# are done with the machine.

start_ollama() {
  local repository=HuggingFaceTB/SmolLM2-1.7B-Instruct model=smollm2
  local cache=${REINS_TEST_OLLAMA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/reins/ollama}
  local files=${HF_ENDPOINT:-https://huggingface.co}/$repository/resolve/main

  if [[ ! -f $cache/ready ]]; then
    if ! command -v micromamba >/dev/null || ! curl --silent --fail --location --max-time 30 "$files/config.json" >/dev/null; then
      echo "Skipped the journey with a trained model: it needs micromamba, and $repository from Hugging Face."
      return
    fi
    [[ -x $cache/bin/ollama ]] || micromamba create --yes --quiet --prefix "$cache" --channel conda-forge "ollama=*=cpu*"
  fi

  local port pid
  port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => s.close(console.log(`${s.address().port}`)))')
  export OLLAMA_HOST=127.0.0.1:$port OLLAMA_MODELS=$cache/models OLLAMA_NO_CLOUD=1
  "$cache/bin/ollama" serve >"$cache/log" 2>&1 &
  pid=$!
  cleanups+=("kill $pid")
  curl --silent --fail --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused "$OLLAMA_HOST" >/dev/null

  if [[ ! -f $cache/ready ]]; then
    local weights file
    weights=$(mktemp -d)
    for file in config.json model.safetensors tokenizer.json tokenizer_config.json special_tokens_map.json; do
      curl --silent --show-error --fail --location --retry 3 --output "$weights/$file" "$files/$file"
    done
    echo "FROM $weights" >"$weights/Modelfile"
    "$cache/bin/ollama" create "$model" --quantize q8_0 --file "$weights/Modelfile" >>"$cache/log" 2>&1
    rm -r "$weights"
    touch "$cache/ready"
  fi
  export REINS_TEST_TRAINED_URL=http://$OLLAMA_HOST/v1 REINS_TEST_TRAINED_MODEL=$model
}
