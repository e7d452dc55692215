# shellcheck shell=bash
cd editors/neovim
stylua --check .
selene .
