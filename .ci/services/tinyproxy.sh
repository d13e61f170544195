# Installs Debian's tinyproxy for test/engine/models/proxy.test.ts, which starts its own on loopback.

if ! command -v tinyproxy >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq tinyproxy-bin openssl >/dev/null
fi
