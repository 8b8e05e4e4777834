/*
 * Records between a packet and the memory, and their numbers and nonces. The caller has the lock.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef ESP_RECORDS_H
#define ESP_RECORDS_H

#include "memory.h"
#include "packet.h"

/* An association is spent this many nonces after an entry got it. A record's number is therefore
 * lower, and the fresh sequence numbers of modes B and C start here: no packet of theirs can be put
 * into the memory as a record. */
#define espLIFETIME 0x80000000UL

typedef struct
{
    size_t uxIndex;
    EspEntry_t xEntry;
    const EspAssociation_t * pxAssociation;
} EspOpened_t;

extern EspPacket_t xEspPacket;

#define espFILE_TEXT_WORDS( pxFile ) espTEXT_WORDS( ( pxFile )->xEntry.ucRecordBytes )

/* esp_entries.c */

EspStatus_t eEspUseAssociations( const EspAssociation_t * pxAssociations, size_t uxCount );
const EspAssociation_t * pxEspAssociation( uint32_t ulSpi );

/* Unless xWithKeys, it does not look at them. */
EspStatus_t eEspOpenFile( EspOpened_t * pxFile, size_t uxFile, bool xWithKeys );
EspStatus_t eEspOpenTransport( EspOpened_t * pxTransport );

/* Gives the file a new birth and that association. The vault's entry stays as it was. */
EspStatus_t eEspAssociate( EspOpened_t * pxFile, uint32_t ulSpi );

/* Uses up ulCount nonces, if their ages stay below ulLifetime. *pulAge is that of the first: the
 * nonce less the file's birth. */
EspStatus_t
eEspReserve( const EspOpened_t * pxFile, uint32_t ulCount, uint32_t ulLifetime, uint32_t * pulAge );

uint64_t ullEspIv( const EspOpened_t * pxFile, uint32_t ulAge );

/* esp_records.c */

/* Mounts if that has failed, or if a checkpoint has brought back an old view of the memory. */
EspStatus_t eEspEnsureMounted( void );
EspStatus_t eEspRemount( void );
void vEspNoteView( void );

/* Into xEspPacket, as mode D sends it, and unchecked. */
EspStatus_t eEspFetch( const EspOpened_t * pxFile, uint32_t ulNumber );

/* Checks and decrypts what was fetched, with the keys for opening. */
EspStatus_t eEspOpenRecord( const EspOpened_t * pxFile );

EspStatus_t eEspAppendRecord( EspOpened_t * pxFile, const void * pvData, size_t uxBytes );
EspStatus_t eEspCopyRecords( const EspOpened_t * pxFrom, uint32_t ulSpi );

/* Removes the file's entry, and then its records. */
EspStatus_t eEspRemoveFile( size_t uxFile );

/* esp_sending.c */

/* A range of records, and what became of it. An answer has it as it is here. */
typedef struct
{
    uint32_t ulFileSpi, ulRecords;
    uint32_t ulCount;
    uint32_t ulSequence; /* of the first record's packet; each later one has the next */
    uint32_t ulIv[ 2 ];  /* likewise in mode A; otherwise the file's birth, which all exceed */
    uint32_t ulDamaged, ulMissing;
} EspReport_t;

EspStatus_t eEspSendRange( size_t uxFile,
                           uint32_t ulFirst,
                           uint32_t ulCount,
                           EspMode_t eMode,
                           const uint8_t * pucTo,
                           EspReport_t * pxReport );

/* esp_requests.c */

EspStatus_t eEspServeRequest( EspStatus_t eStore );

#endif /* ESP_RECORDS_H */
