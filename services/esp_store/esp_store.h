/*
 * Files of records that are stored as IPsec ESP, and can be sent as they are.
 * docs/esp-store.md is the manual.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef ESP_STORE_H
#define ESP_STORE_H

#include <stddef.h>
#include <stdint.h>

#include "FreeRTOS.h"

#include "esp_options.h"
#include "esp_statuses.h"

#ifndef espIN_USE
    #error "QuietSwitch: set configUSE_ESP_STORE to 1."
#endif
#ifndef portSCA_DUMMY_OPS
    #error "QuietSwitch: the ESP store needs QuietSwitch's port."
#endif

/* Files are numbered from 0. The vault has no room for more. */
#define espFILES 8U

/* ESP's padding can fill no more, behind an empty record. */
#define espMOST_RECORD_BYTES 254U

#define espTO_THE_END UINT32_MAX

#define espENUMERATOR( eName, pcMeaning ) eName,
typedef enum
{
    espEACH_STATUS( espENUMERATOR )
} EspStatus_t;
#undef espENUMERATOR

typedef enum
{
    eEspGcm,    /* RFC 4106, with an integrity value of 16 bytes */
    eEspCtrXcbc /* RFC 3686 and RFC 3566 */
} EspSuite_t;

typedef enum
{
    eEspModeA = 'A', /* decrypted, and sealed anew for the transport association */
    eEspModeB,       /* the stored ciphertext, with a fresh sequence number and integrity value */
    eEspModeC,       /* the same for another destination, with the checksum patched */
    eEspModeD        /* all as stored */
} EspMode_t;

typedef struct
{
    uint32_t ulSpi;
    uint8_t ucSource[ 16 ], ucDestination[ 16 ];
    uint32_t ulKeyBytes;     /* 20 for AES-128, 36 for AES-256 */
    uint8_t ucKey[ 36 ];     /* the AES key, then the 4 bytes of salt or nonce */
    uint8_t ucXcbcKey[ 16 ]; /* only for eEspCtrXcbc */
    EspSuite_t eSuite;
} EspAssociation_t;

typedef struct
{
    uint32_t ulSpi, ulRecords, ulRecordBytes;
} EspFile_t;

typedef struct
{
    uint32_t ulSent, ulDamaged, ulMissing;
} EspSent_t;

#ifdef __cplusplus
extern "C"
{
#endif

    /* Opens the store, or makes one on a new device. It comes before all other calls, and may be
     * repeated. The associations are not copied. */
    EspStatus_t eEspStart( const EspAssociation_t * pxAssociations, size_t uxCount );

    /* Gives up every file. It also works where eEspStart has found the memory unusable. */
    EspStatus_t eEspErase( void );

    /* Each record of the file takes the room of one with uxRecordBytes. */
    EspStatus_t eEspCreate( size_t uxFile, uint32_t ulSpi, size_t uxRecordBytes );
    EspStatus_t eEspDescribe( size_t uxFile, EspFile_t * pxFile );
    EspStatus_t eEspDelete( size_t uxFile );

    /* Seals all records anew for another association. That needs room for a second copy.
     * eEspWithGaps and eEspNotErased also mean that the file has the new association. After
     * eEspNotErased it may have gaps too. */
    EspStatus_t eEspRekey( size_t uxFile, uint32_t ulSpi );

    /* After eEspOk the record outlasts any power cut. Records are numbered from 1. */
    EspStatus_t eEspAppend( size_t uxFile, const void * pvData, size_t uxBytes );

    /* *puxBytes is the room at pvData, and becomes the record's length. */
    EspStatus_t eEspRead( size_t uxFile, uint32_t ulNumber, void * pvData, size_t * puxBytes );

    /* Goes on past records that it cannot send, and then returns eEspDamaged or eEspMissing. Mode C
     * needs an address of 16 bytes at pucTo, and the others NULL. pxSent may be NULL. */
    EspStatus_t eEspSend( size_t uxFile,
                          uint32_t ulFirst,
                          uint32_t ulCount,
                          EspMode_t eMode,
                          const uint8_t * pucTo,
                          EspSent_t * pxSent );

    /* Serves the request that waits on the link, and returns what it has told the host. A packet
     * that is not authentic is dropped without an answer, as eEspMalformed. */
    EspStatus_t eEspAnswer( void );

    const char * pcEspExplain( EspStatus_t eStatus );

#ifdef __cplusplus
}
#endif

#endif /* ESP_STORE_H */
