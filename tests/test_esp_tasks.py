"""The ESP store among tasks: several that use it, and a masked one beside it."""

import pytest
from checkpoints import mutate
from quietswitch import config, paths
from quietswitch.errors import Refusal, Status
from quietswitch.firmware import Port
from quietswitch.outcome import judge
from support import FIRMWARE, build_app, cli, passes, run

DEMO = paths.DEMO / "esp_store"


def test_tasks_take_turns():
    assert len(passes(build_app(FIRMWARE / "esp_tasks")).sent) == 12


def test_without_the_lock_they_would_not(tmp_path, monkeypatch):
    unlocked = "#define xSemaphoreTake( ... ) pdPASS\n#define xSemaphoreGive( ... ) 0\n"
    anchor = "static SemaphoreHandle_t xLock;"
    change = f"#undef xSemaphoreTake\n#undef xSemaphoreGive\n{unlocked}{anchor}"
    mutate(monkeypatch, tmp_path, "esp_store.c", anchor, change, "ESP_STORE")
    outcome = judge(run(build_app(FIRMWARE / "esp_tasks"), max_cycles=3_000_000))
    assert outcome.status is Status.FAILURE


@pytest.mark.parametrize("demo", ["esp_store", "attest", "checkpoint"])
def test_each_service_refuses_the_upstream_port(demo):
    with pytest.raises(Refusal, match=r"^FreeRTOSConfig.h: .* needs? QuietSwitch's port"):
        build_app(paths.DEMO / demo, port=Port.UPSTREAM)


@pytest.mark.full
@pytest.mark.parametrize("command", ["verify", "verify-switch"])
def test_the_masked_task_stays_secure_only_with_the_ports_defences(command):
    assert cli(command, DEMO).returncode == Status.SUCCESS
    unprotected = "-DconfigSCA_TRANSITIONS=portSCA_TRANSITIONS_NONE"
    assert cli(command, DEMO, unprotected).returncode == Status.FAILURE


def test_an_application_without_the_store_keeps_names_like_its_options():
    own = {"configSPI_PORT": 1, "configESP_UART": 2, "configUSE_NVS_STORE": 1}
    assert build_app(paths.DEMO / "blinky", None, own).esp_settings == {}
    with pytest.raises(Refusal, match="configESP_UART is not an option of the ESP store"):
        build_app(DEMO, None, {"configESP_UART": 2})


def test_one_with_the_store_keeps_those_that_do_not_begin_as_its_options_do():
    config.check_names(["configUSE_ESP_STORE", "configSPI_PORT", "configUSE_NVS_STORE"])
    with pytest.raises(Refusal, match="Did you mean configESP_PORT"):
        config.check_names(["configUSE_ESP_STORE", "configESPPORT"])
