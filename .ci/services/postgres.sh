# Starts a private PostgreSQL server from Debian's package, and exports its address. The tests that restart a server
# start their own, from the programs in REINS_TEST_POSTGRES_BIN.

if ! compgen -G "/usr/lib/postgresql/*/bin/initdb" >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql >/dev/null
fi

postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
postgres_folder=$(mktemp -d)
postgres_port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })')
postgres_password=$(node -p 'crypto.randomUUID()')
echo "$postgres_password" >"$postgres_folder/password"

# PostgreSQL refuses to run as root.
postgres_user=()
if [ "$(id -u)" = 0 ]; then
  chown -R postgres "$postgres_folder"
  postgres_user=(runuser -u postgres --)
fi
postgres_run() { (cd "$postgres_folder" && "${postgres_user[@]}" "$postgres_bin/$1" -D data "${@:2}" >/dev/null); }

cleanups+=('postgres_run pg_ctl -m immediate stop; rm -rf "$postgres_folder"')
postgres_run initdb -U postgres --pwfile password -A scram-sha-256 -E UTF8 --locale C.UTF-8 --no-sync
# Its data is thrown away, so nothing needs to reach the disk.
postgres_run pg_ctl -w -l log -o "-h 127.0.0.1 -p $postgres_port -k $postgres_folder -c max_connections=300 -c fsync=off" start

export REINS_TEST_POSTGRES_BIN="$postgres_bin"
export REINS_TEST_POSTGRES_URL="postgresql://postgres:$postgres_password@127.0.0.1:$postgres_port/postgres"
