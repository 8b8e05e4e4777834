/*
 * The ESP store with nothing else to do. The benchmark chooses the cipher, the wire and the size.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef FREERTOS_CONFIG_H
#define FREERTOS_CONFIG_H

#define configSCA_TRANSITIONS portSCA_DUMMY_OPS_CLEAR_REGS
#define configSCA_OVERWRITES  portSCA_TCB_CLEARING

#define configUSE_ESP_STORE 1
#define configUSE_MUTEXES   1

/* The first tick comes after the longest run. */
#define configCPU_CLOCK_HZ 1000000000
#define configTICK_RATE_HZ 1

#include "board_config.h"

#endif /* FREERTOS_CONFIG_H */
