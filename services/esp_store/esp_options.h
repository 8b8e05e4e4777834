/*
 * The service's options in FreeRTOSConfig.h, and their defaults.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef ESP_OPTIONS_H
#define ESP_OPTIONS_H

#include "FreeRTOSConfig.h"

/* Neither is 0, so that a misspelt one stops the build. */
#define espIPV6    0x701
#define esp6LOWPAN 0x702

#ifndef configESP_WIRE
    #define configESP_WIRE espIPV6
#endif
#ifndef configESP_ACCELERATOR
    #define configESP_ACCELERATOR 1
#endif

/* The associations for the host's requests, and for the answers and mode A. */
#ifndef configESP_REQUEST_SPI
    #define configESP_REQUEST_SPI 0x100
#endif
#ifndef configESP_TRANSPORT_SPI
    #define configESP_TRANSPORT_SPI 0x101
#endif

/* Both UDP ports of a record. Requests and answers have the other. */
#ifndef configESP_PORT
    #define configESP_PORT 61616
#endif
#define espCONTROL_PORT 61617

#ifndef configESP_PAN_ID
    #define configESP_PAN_ID 0x5153
#endif

/* Half of these lie at the end of each half of the memory, behind a slot of the checkpoints. */
#ifndef configESP_STORE_BYTES
    #if configUSE_CHECKPOINTS == 1
        #define configESP_STORE_BYTES ( 128 * 1024 )
    #else
        #define configESP_STORE_BYTES ( 256 * 1024 )
    #endif
#endif

/* clang-format off */
#if configESP_WIRE != espIPV6 && configESP_WIRE != esp6LOWPAN
    #error "QuietSwitch: configESP_WIRE is espIPV6 or esp6LOWPAN."
#endif
#if configESP_ACCELERATOR != 0 && configESP_ACCELERATOR != 1
    #error "QuietSwitch: configESP_ACCELERATOR is 0 or 1."
#endif
#if configESP_REQUEST_SPI < 1 || configESP_REQUEST_SPI > 0xffffffff || configESP_TRANSPORT_SPI < 1 || configESP_TRANSPORT_SPI > 0xffffffff || configESP_REQUEST_SPI == configESP_TRANSPORT_SPI
    #error "QuietSwitch: configESP_REQUEST_SPI and configESP_TRANSPORT_SPI are two different numbers from 1 to 0xffffffff."
#endif
#if configESP_PORT < 1 || configESP_PORT > 65535 || configESP_PORT == espCONTROL_PORT
    #error "QuietSwitch: configESP_PORT is 1 to 65535, but not 61617, which requests use."
#endif
#if configESP_PAN_ID < 1 || configESP_PAN_ID > 0xfffe
    #error "QuietSwitch: configESP_PAN_ID is 1 to 0xfffe."
#endif
#if configESP_STORE_BYTES < 4096 || configESP_STORE_BYTES > 256 * 1024 || ( configESP_STORE_BYTES ) % 1024 != 0
    #error "QuietSwitch: configESP_STORE_BYTES is a multiple of 1024, from 4 KiB to 256 KiB."
#endif
/* clang-format on */

/* Builds learn from these whether to add the service, and which libraries. */
#if configUSE_ESP_STORE == 1
    #define espIN_USE        1
    #define espUSES_LITTLEFS 1
    #if !configESP_ACCELERATOR
        #define espUSES_MBEDTLS 1
    #endif
#endif

#endif /* ESP_OPTIONS_H */
