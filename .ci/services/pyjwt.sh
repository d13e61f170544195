# A Python with PyJWT, to run the snippet that host sites copy to sign user tokens.

pyjwt_folder=$(mktemp -d)
cleanups+=('rm -rf "$pyjwt_folder"')
if python3 -m venv "$pyjwt_folder" && "$pyjwt_folder/bin/pip" install --quiet "PyJWT<3"; then
  export REINS_TEST_PYTHON=$pyjwt_folder/bin/python
else
  echo "Skipped the Python snippet: it needs python3, and PyJWT from PyPI."
fi
