# `make demo` and `make test` install what they need first. See README.md.

PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses=auto --dist=worksteal

# For the tests' tools, and two parts of Python that Debian packages apart. All else goes into the
# cache. tshark's package would ask a question, and sudo drops the variables that are set before it.
apt_install = { echo "Installing $(1) with apt"; \
    $$([ $$(id -u) = 0 ] || echo sudo) sh -c \
    'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qqy $(1)'; }

.PHONY: venv libpython chromium gdb tshark builders demo test test-full lint clean

venv: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	    { echo "QuietSwitch needs Python 3.11 or later: make PYTHON=/path/to/python3"; exit 2; }
	@echo "Installing the Python packages into .venv"
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || $(call apt_install,python3-venv)
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	@touch $@

demo: venv
	@$(BIN)/python -m quietswitch.demo

# cocotb embeds Python in the simulator.
libpython: venv
	@$(BIN)/python -m find_libpython >/dev/null || $(call apt_install,libpython3-dev)

# The HTML reports are tested in a browser. If it cannot run, only those tests fail.
chromium: venv
	@[ -n "$$CHROMIUM" ] || command -v chromium >/dev/null || command -v chromium-browser >/dev/null || \
	    command -v google-chrome >/dev/null || $(call apt_install,chromium) || true
	@$(BIN)/python tests/browser.py || echo "Without it, tests/test_report.py will fail."

# `run --gdb` is tested with the real one. Without it, only those tests fail.
gdb: venv
	@command -v gdb-multiarch >/dev/null || $(call apt_install,gdb-multiarch) || true

# Wireshark reads the ESP store's captures. Without it, only those tests fail.
tshark:
	@command -v tshark >/dev/null || $(call apt_install,--no-install-recommends tshark) || true

# The port is also built as users build it. Without these, only tests/test_own_builds.py fails.
builders:
	@{ command -v cmake && command -v clang && command -v ld.lld; } >/dev/null || \
	    $(call apt_install,--no-install-recommends cmake clang lld) || true

test: libpython chromium gdb tshark builders
	$(PYTEST) -m 'not full'

test-full: libpython chromium gdb tshark builders
	$(PYTEST)

lint: venv
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	git ls-files -z '*.c' '*.h' '*.cpp' '*_aead.inc' | xargs -0 $(BIN)/clang-format --dry-run --Werror
	$(BIN)/python -m quietswitch.lint

clean:
	rm -rf .venv build
