# The target quietswitch_esp_store. Add this folder after the kernel's. First set LITTLEFS_PATH to
# littlefs 2.9.3 and, for AES in software, MBEDTLS_PATH to Mbed TLS 3.6.5.
# SPDX-License-Identifier: Apache-2.0

include(../common/libraries.cmake)

if(NOT LITTLEFS_PATH)
    message(FATAL_ERROR "QuietSwitch: set LITTLEFS_PATH, such as to `quietswitch path littlefs`.")
endif()

add_library(quietswitch_esp_store OBJECT)
foreach(part blocks cipher datagram entries littlefs memory mount records requests sending store
        vault wire)
    target_sources(quietswitch_esp_store PRIVATE "esp_${part}.c")
endforeach()
target_include_directories(quietswitch_esp_store
    PUBLIC "${CMAKE_CURRENT_LIST_DIR}" PRIVATE "${LITTLEFS_PATH}")
quietswitch_service(quietswitch_esp_store)
