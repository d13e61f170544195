# Installs Gitea from conda-forge for e2e/single-sign-on.spec.ts, which starts its own on loopback. Sourced by .ci/run.

install_gitea() {
  local cache=${XDG_CACHE_HOME:-$HOME/.cache}
  # Gitea does not run as root. The test then runs it as "nobody", who cannot read root's home.
  if [[ $(id -u) == 0 ]]; then cache=/var/cache; fi
  local prefix=${REINS_TEST_GITEA_PREFIX:-$cache/reins/gitea}
  if [[ ! -x $prefix/bin/gitea ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "Skipped the sign-in through Gitea: it needs micromamba."
      return
    fi
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge gitea
  fi
  export REINS_TEST_GITEA=$prefix/bin/gitea
}

install_gitea
