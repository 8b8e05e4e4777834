"""The port in builds of the user's own, as docs/integrating.md describes them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from checkpoints import bytes_of_one
from quietswitch import kernel, own_build, paths, starter, strategies
from quietswitch.elf import Firmware
from quietswitch.esp import associations
from quietswitch.strategies import UNPROTECTED
from scenarios import CLEARING
from support import FIRMWARE, QUIETSWITCH, cli, each, passes

TESTS = Path(__file__).parent
MANUAL = (TESTS.parent / "docs" / "integrating.md").read_text()
RESULT = "key & data = 12340000;"
OTHER_COMBINED = [strategy for strategy in strategies.COMBINED if strategy != CLEARING]
STRICT = "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror"


def listing(language, page=MANUAL):
    (text,) = re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    return text


def attempt(folder, *command, **env):
    """As a user whose PATH has the command, and who has chosen no compiler."""
    inherited = {k: v for k, v in os.environ.items() if k not in ("CC", "CFLAGS", "MAKEFLAGS")}
    path = f"{QUIETSWITCH.parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        command,
        cwd=folder,
        env={**inherited, "PATH": path, **env},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def succeed(folder, *command, **env):
    done = attempt(folder, *command, **env)
    assert done.returncode == 0, done.stdout


def cmake(folder, *options, **env):
    succeed(folder, "cmake", "-B", "build", *options, **env)
    succeed(folder, "cmake", "--build", "build")
    return Firmware.load(folder / "build" / "app.elf")


def edit(file, old, new):
    text = file.read_text()
    assert text.count(old) == 1
    file.write_text(text.replace(old, new))


def choose(app, strategy):
    for name, value in strategy.defines.items():
        edit(app / "FreeRTOSConfig.h", CLEARING.defines[name], value)


def verdict(*arguments):
    done = cli(*arguments)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return done.stdout.splitlines()[-1].partition(":")[0]


@pytest.fixture
def app(tmp_path):
    starter.write(tmp_path / "my app")
    return tmp_path / "my app"


def test_starter_builds_with_cmake_and_its_folder_still_verifies(app):
    firmware = cmake(app, STRICT)
    assert passes(firmware).output.startswith(RESULT)
    assert "__assert_func" in firmware.symbols
    assert verdict("verify", firmware.path) == "secure"
    plain = [f"-D{name}={value}" for name, value in UNPROTECTED.defines.items()]
    assert verdict("verify", app, *plain) == "leak"


@pytest.mark.full
@pytest.mark.parametrize("compiler", ["", "clang"])
def test_every_path_can_be_the_users_own_and_hold_spaces(app, tmp_path, compiler):
    def copy(folder, name):
        return shutil.copytree(folder, tmp_path / f"my {name}")

    tree = copy(kernel.tree(), "kernel")
    with (tree / "tasks.c").open("a") as file:
        file.write("\nconst int iPatched = 1;\n")
    choose(app, UNPROTECTED)
    firmware = cmake(
        app,
        "-DQUIETSWITCH=/bin/false",
        f"-DCMAKE_TOOLCHAIN_FILE={copy(own_build.toolchain_folder(), 'tools')}/toolchain.cmake",
        f"-DQUIETSWITCH_PORT_PATH={copy(paths.PORT, 'port')}",
        f"-DQUIETSWITCH_BOARD_PATH={copy(paths.BOARD, 'board')}",
        f"-DQUIETSWITCH_SOC_PATH={copy(own_build.soc_folder(), 'soc')}",
        FREERTOS_KERNEL_PATH=str(tree),
        CC=compiler,
    )
    assert passes(firmware).output.startswith(RESULT)
    assert b"iPatched" in (app / "build" / "kernel" / "libfreertos_kernel.a").read_bytes()
    assert verdict("verify", firmware.path) == "leak"


@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("app C ASM", "app C", [], "Add ASM to project"),
        ("set(FREERTOS_HEAP 4)", "add_library(freertos_kernel_port INTERFACE)", [], "port already"),
        ("app C ASM", "app C ASM", ["-DCMAKE_C_COMPILER=/bin/true"], "neither a RISC-V GCC nor"),
    ],
)
@pytest.mark.full
def test_mistake_in_a_cmake_build_is_named(app, old, new, options, message):
    edit(app / "CMakeLists.txt", old, new)
    done = attempt(app, "cmake", "-B", "build", *options)
    assert done.returncode != 0
    assert message in " ".join(done.stdout.split())


def test_manuals_makefile_builds_with_a_copy_of_the_port(app):
    shutil.copytree(paths.PORT, app / "RISC-V_Ibex")
    (app / "Makefile").write_text(listing("make"))
    succeed(app, "make")
    firmware = Firmware.load(app / "app.elf")
    assert passes(firmware).output.startswith(RESULT)
    (tick,) = firmware.locate([firmware.symbols["prvTick"].address])
    assert Path(tick.file) == app / "RISC-V_Ibex" / "portASM.S"


def test_upstream_project_moves_over_by_the_manuals_diff(tmp_path):
    project = shutil.copytree(TESTS / "projects" / "upstream", tmp_path / "project")
    for name in ("main.c", "vectors.S"):
        shutil.copy(FIRMWARE / "port_upstream" / name, project)
    shutil.copy(starter.TEMPLATE / "quietswitch.cmake", project)
    before = cmake(project)
    assert before.settings == {} and "xPortStartFirstTask" in before.symbols
    output = passes(before).output
    assert output == "interrupt 8000000b after 1 turn\nexception 2\n3 ticks\n"

    shutil.copytree(paths.PORT, project / "RISC-V_Ibex")
    changes = re.findall(r"^\+\+\+ b/(.*)\n((?:(?!---).*\n)+)", listing("diff"), re.MULTILINE)
    assert [line[0] for _, hunk in changes for line in hunk.splitlines()] == list("-+ ++")
    for name, hunk in changes:
        lines = hunk.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        edit(project / name, old, new)
    after = cmake(project)
    assert after.settings.items() >= CLEARING.defines.items()
    assert passes(after).output == output


@each([UNPROTECTED, CLEARING, *(pytest.param(s, marks=pytest.mark.full) for s in OTHER_COMBINED)])
def test_clangs_switch_runs_and_keeps_its_verdict(app, strategy):
    choose(app, strategy)
    firmware = cmake(app, STRICT, CC=os.environ.get("CLANG", "clang"))
    assert all(name in firmware.path.read_bytes() for name in (b"clang version", b"LLD"))
    assert firmware.settings.items() >= strategy.defines.items()
    assert passes(firmware).output.startswith(RESULT)
    assert verdict("verify-switch", firmware.path) == ("secure" if strategy.combined else "leak")


@pytest.mark.parametrize(
    ("compiler", "accelerator"),
    [("", 1), *(pytest.param(*case, marks=pytest.mark.full) for case in [("", 0), ("clang", 1)])],
)
def test_checkpoints_build_with_cmake_as_the_manual_says(app, compiler, accelerator):
    for file in (FIRMWARE / "checkpointed").iterdir():
        shutil.copy(file, app)
    edit(app / "CMakeLists.txt", "masked_and.S", "hold.S")
    chosen = f"#define configCHECKPOINT_ACCELERATOR {accelerator}\n#include"
    edit(app / "FreeRTOSConfig.h", "#include", chosen)
    with (app / "CMakeLists.txt").open("a") as file:
        file.write(listing("cmake", (TESTS.parent / "docs" / "checkpoints.md").read_text()))
    options = [f"-DQUIETSWITCH_SERVICES_PATH={cli('path', 'services').stdout.strip()}"]
    options += [] if accelerator else [f"-DMBEDTLS_PATH={cli('path', 'mbedtls').stdout.strip()}"]
    firmware = cmake(app, *options, CC=compiler)
    result = passes(firmware, cuts_after_bytes=(2 * bytes_of_one(firmware),))
    assert result.output.split() == ["new", "1", "right"]


@pytest.mark.full
@pytest.mark.parametrize(
    ("compiler", "mac", "library"),
    [("", "BLAKE2S", "blake2"), ("", "AES_CMAC", "mbedtls"), ("clang", "HMAC_SHA256", "mbedtls")],
)
def test_attestation_builds_with_cmake_as_the_manual_says(app, compiler, mac, library):
    for file in (FIRMWARE / "attested").iterdir():
        shutil.copy(file, app)
    edit(app / "FreeRTOSConfig.h", "#include", f"#define configATTEST_MAC attest{mac}\n#include")
    with (app / "CMakeLists.txt").open("a") as file:
        file.write(listing("cmake", (TESTS.parent / "docs" / "attestation.md").read_text()))
    found = f"-D{library.upper()}_PATH={cli('path', library).stdout.strip()}"
    firmware = cmake(app, f"-DQUIETSWITCH_SERVICES_PATH={paths.SERVICES}", found, CC=compiler)
    assert cli("attest", firmware.path, "--region", "ulArena").returncode == 0


@pytest.fixture
def logging_app(app):
    """demo/esp_store, with the header that `run` would have made of its keys."""
    for folder in ("masked", "esp_store"):
        shutil.copytree(paths.DEMO / folder, app, dirs_exist_ok=True)
    (app / "esp_sa.h").write_text(associations.header(associations.read(app / "esp_sa")))
    edit(app / "CMakeLists.txt", "masked_and.S", "masked.S")
    with (app / "CMakeLists.txt").open("a") as file:
        file.write(listing("cmake", (TESTS.parent / "docs" / "esp-store.md").read_text()))
    return app


@pytest.mark.full
@pytest.mark.parametrize(
    ("compiler", "accelerator", "wire"),
    [
        ("", 1, "espIPV6"),
        ("", 0, "esp6LOWPAN"),
        ("clang", 1, "esp6LOWPAN"),
        ("clang", 0, "espIPV6"),
    ],
)
def test_the_esp_store_builds_with_cmake(logging_app, compiler, accelerator, wire):
    chosen = f"#define configESP_ACCELERATOR {accelerator}\n#define configESP_WIRE {wire}\n"
    edit(logging_app / "FreeRTOSConfig.h", "#include", f"{chosen}#include")
    edit(logging_app / "main.c", "#define SUITE eEspGcm", "#define SUITE eEspCtrXcbc")
    options = [f"-DQUIETSWITCH_SERVICES_PATH={paths.SERVICES}", STRICT]
    for library in ["littlefs"] if accelerator else ["littlefs", "mbedtls"]:
        options.append(f"-D{library.upper()}_PATH={cli('path', library).stdout.strip()}")
    firmware = cmake(logging_app, *options, CC=compiler)
    assert (b"clang version" in firmware.path.read_bytes()) == bool(compiler)
    asked = "--mode", "C", "--to", "fd00:5153::2", "--sa", logging_app / "esp_sa"
    done = cli("esp", firmware.path, *asked)
    assert done.stderr.endswith("12 of 12 records are good, in mode C\n"), done.stderr


@pytest.mark.full
def test_the_esp_store_says_that_cmake_needs_littlefs(logging_app):
    done = attempt(
        logging_app, "cmake", "-B", "build", f"-DQUIETSWITCH_SERVICES_PATH={paths.SERVICES}"
    )
    assert done.returncode != 0
    assert "quietswitch path littlefs" in " ".join(done.stdout.split())
