/*
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef FREERTOS_CONFIG_H
#define FREERTOS_CONFIG_H

#define configSCA_TRANSITIONS portSCA_DUMMY_OPS_CLEAR_REGS
#define configSCA_OVERWRITES  portSCA_TCB_CLEARING

#define configUSE_ESP_STORE         1
#define configUSE_MUTEXES           1
#define configUSE_RECURSIVE_MUTEXES 1

#define INCLUDE_uxTaskGetStackHighWaterMark 1

#define configTOTAL_HEAP_SIZE ( 12 * 1024 )
#define configTICK_RATE_HZ    20

#include "board_config.h"

#endif /* FREERTOS_CONFIG_H */
