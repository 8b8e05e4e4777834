/*
 * What an attacker must not roll back: the count of nonces, and the list of files.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef ESP_VAULT_H
#define ESP_VAULT_H

#include <stdbool.h>

#include "../esp_store.h"

#define espFORMAT 1U

/* The entry after the files'. */
#define espTRANSPORT espFILES

typedef struct
{
    uint32_t ulSpi;
    uint32_t ulCheck; /* tells whether the association has changed */
    uint32_t ulRecords;
    uint32_t ulBornLow; /* the count of nonces when it got that association */
    uint16_t usBornHigh;
    uint8_t ucRecordBytes, ucSuite;
} EspEntry_t;

static inline uint64_t ullEspBorn( const EspEntry_t * pxEntry )
{
    return ( uint64_t ) pxEntry->usBornHigh << 32 | pxEntry->ulBornLow;
}

typedef enum
{
    eEspUnformatted,
    eEspTidy,
    eEspUntidy /* the memory may hold records that no file owns */
} EspState_t;

/* 0 until there is a store. Answers may have used nonces before that, which a later format must
 * count too. */
uint32_t ulEspVaultFormat( void );
EspState_t eEspVaultState( void );

/* Also claims a new device's vault for this format. */
void vEspSetVaultState( EspState_t eState );

uint64_t ullEspNonces( void );

/* Uses up the next ulCount nonces, and returns the first. */
uint64_t ullEspTakeNonces( uint32_t ulCount );

bool xEspGetEntry( size_t uxFile, EspEntry_t * pxEntry );

/* Whole or not at all. NULL removes the entry. */
void vEspPutEntry( size_t uxFile, const EspEntry_t * pxEntry );

/* The integrity value of the last record that was appended, which the memory does not have yet. */
void vEspKeepIcv( size_t uxFile, uint32_t ulNumber, const uint32_t * pulIcv );
void vEspDropIcv( void );

/* The file whose last record that is, or espFILES. */
size_t uxEspKeptIcv( uint32_t * pulIcv );

#endif /* ESP_VAULT_H */
