"""Bad input gets one message and exit status 2."""

import errno
import os

import apps
import pytest
from apps import CONFIG, STRATEGY, refused
from support import cli

TRANSITIONS, OVERWRITES = STRATEGY.splitlines(keepends=True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run"], "Missing argument"),
        (["rnu", "."], "No such command 'rnu'"),
        (["run", ".", "--max-cycle", "9"], "--max-cycles"),
        (["--core", "stock", "run", "."], "No such option"),
        (["run", ".", "--core", "secure"], "'secured', 'stock'"),
        (["run", ".", "--seed"], "requires an argument"),
        (["run", ".", "--seed", "-1"], "--seed"),
        (["run", ".", "--wait-states", "16"], "--wait-states"),
        (["run", ".", "--max-cycles", "0"], "--max-cycles"),
        (["run", ".", "--jobs", "0"], "--jobs"),
        (["run", ".", "--irq-at", "soon"], "expected CYCLE"),
        (["run", ".", "--irq-at", "5:fast15"], "fast0 to fast14"),
        (["run", ".", "-D", "=1"], "expected NAME=VALUE"),
        (["run", ".", "--arch", "rv64gc"], "rv32i or rv32e"),
        (["run", ".", "--json", "absent/run.json"], "cannot write to absent/run.json"),
        (["run", ".", "--waves", "."], "cannot write to ."),
        (["run", "absent"], "absent: no such file or folder"),
        (["run", "main.c"], "main.c is not an ELF file"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_a_bad_command_line(tmp_path, arguments, words):
    done = cli(*arguments, cwd=apps.bare(tmp_path))
    assert (done.returncode, done.stdout) == (2, "")
    (message,) = (line for line in done.stderr.splitlines() if line.lower().startswith("error: "))
    assert words in message


CONFIGS = {
    "no transitions": (TRANSITIONS, "", "configSCA_TRANSITIONS is not defined"),
    "no overwrites": (OVERWRITES, "", "configSCA_OVERWRITES is not defined"),
    "misspelt transitions": ("CLEAR_REGS", "CLEAR_REG", "configSCA_TRANSITIONS must be"),
    "misspelt overwrites": ("TCB_CLEARING", "TCB_CLEAR", "configSCA_OVERWRITES must be"),
    "a number": ("portSCA_TCB_CLEARING", "1", "configSCA_OVERWRITES must be"),
    "no value": ("portSCA_TCB_CLEARING", "", "configSCA_OVERWRITES must be"),
    "misplaced overwrites": ("DUMMY_OPS_CLEAR_REGS", "REFRESH_SW", "belongs to configSCA_OVERW"),
    "misplaced transitions": ("TCB_CLEARING", "DUMMY_OPS", "belongs to configSCA_TRANSITIONS"),
    "misspelt name": ("_OVERWRITES", "_OVERWRITE", "Did you mean configSCA_OVERWRITES?"),
    "wrong case": ("SCA_OVERWRITES", "Sca_Overwrites", "Did you mean configSCA_OVERWRITES?"),
}


@pytest.mark.parametrize(("old", "new", "words"), CONFIGS.values(), ids=CONFIGS)
def test_a_bad_configuration(tmp_path, old, new, words):
    assert words in refused(apps.rtos(tmp_path, config=CONFIG.replace(old, new)))


@pytest.mark.parametrize("name", ["configSCA_PERTASK", "configSAC_PER_TASK", "configSCAPER_TASK"])
def test_a_misspelt_optional_name_in_the_file_or_on_the_command_line(tmp_path, name):
    expected = f"error: {name} is not an option of the port. Did you mean configSCA_PER_TASK?"
    assert refused(apps.rtos(tmp_path), "-D", name) == expected
    assert refused(apps.rtos(tmp_path, config=f"#define {name} 1\n{CONFIG}")) == expected


def test_per_task_out_of_range(tmp_path):
    assert "must be 0 or 1" in refused(apps.rtos(tmp_path), "-DconfigSCA_PER_TASK=2")


@pytest.mark.parametrize("value", ["portSCA_REFRESH_SW", "portSCA_REFRESH_HW"])
def test_a_refresh_strategy_without_an_rng(tmp_path, value):
    app = apps.rtos(tmp_path, config=CONFIG + "#undef configSCA_RNG_ADDRESS\n")
    message = refused(app, f"-DconfigSCA_OVERWRITES={value}")
    assert "configSCA_RNG_ADDRESS or configSCA_GET_RANDOM()" in message


def test_the_hardware_refresh_on_the_stock_core(tmp_path):
    options = ["-DconfigSCA_OVERWRITES=portSCA_REFRESH_HW", "--core", "stock"]
    message = refused(apps.rtos(tmp_path), *options)
    assert "portSCA_REFRESH_HW" in message
    assert "--core secured" in message


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"notes.txt": ""}, "holds no .c or .S file"),
        ({"main.c": ""}, "has no main function"),
        ({"main.c": "", "freertosconfig.h": CONFIG}, "must be named FreeRTOSConfig.h"),
    ],
    ids=["no sources", "no main", "config in lower case"],
)
def test_a_folder_that_is_no_application(tmp_path, files, words):
    assert words in refused(apps.write(tmp_path, files))


@pytest.mark.parametrize("make", [apps.bare, apps.rtos])
def test_a_compile_error_is_shown_once_at_the_users_file_and_line(tmp_path, make):
    app = make(tmp_path, "undeclared = 1;")
    done = cli("run", app)
    assert done.returncode == 2
    assert done.stderr.count(f"{apps.place(app, 'undeclared')}:1: error: ") == 1
    assert "quietswitch-" not in done.stderr


def test_a_link_error_names_the_symbol_and_its_use(tmp_path):
    app = apps.bare(tmp_path, "absent();", "void absent(void);")
    done = cli("run", app)
    assert done.returncode == 2
    assert f"{apps.place(app, 'absent();')}: undefined reference to `absent'" in done.stderr


def test_a_folder_that_does_not_fit_ram(tmp_path):
    app = apps.bare(tmp_path, "return big[1];", "volatile char big[2 << 20];")
    assert "does not fit RAM" in refused(app)


def test_waves_that_cannot_be_written(tmp_path):
    app = apps.bare(tmp_path)
    assert "main.c/run.vcd" in refused(app, "--waves", app / "main.c" / "run.vcd")
    assert "No space left" in refused(app, "--waves", "/dev/full")


@pytest.mark.parametrize(
    "line",
    [
        "run loop",
        "run . --json loop",
        "run . --json loop/run.json",
        "run . --json absent/../loop",
        "run . --junit loop",
        "run . --waves loop",
        "run . --trace loop",
        "verify loop",
        "verify . --html loop",
        "tvla . --export loop/traces.npy",
        "attest . --against loop",
        "doctor --json loop",
    ],
)
def test_a_loop_of_links(tmp_path, line):
    app = apps.bare(tmp_path)
    (app / "loop").symlink_to("back")
    (app / "back").symlink_to("loop")
    done = cli(*line.split(), cwd=app)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == f"error: {line.split()[-1]}: {os.strerror(errno.ELOOP)}\n"
    assert (app / "loop").is_symlink() and (app / "back").is_symlink()


@pytest.mark.parametrize("arguments", [["loop"], [".", "--nvm", "loop"], [".", "--waves", "loop"]])
def test_a_loop_of_links_leaves_no_older_verdict(tmp_path, arguments):
    app = apps.write(apps.bare(tmp_path), {"r.json": "older", "r.xml": "older"})
    (app / "loop").symlink_to("loop")
    done = cli("run", *arguments, "--json", "r.json", "--junit", "r.xml", cwd=app)
    assert done.returncode == 2 and not (app / "r.json").exists()
    assert os.strerror(errno.ELOOP) in (app / "r.xml").read_text()
