/*
 * The public functions: one caller at a time, with checked arguments, and no key or plaintext left
 * in the service's variables.
 * SPDX-License-Identifier: Apache-2.0
 */

#include <string.h>

#include "../common/service.h"
#include "private/records.h"
#include "semphr.h"

/* No checkpoint may fall within a call, or each restore would go on with the same nonce. */
#if configUSE_CHECKPOINTS == 1
    #include "../checkpoint/checkpoint.h"
    #if configCHECKPOINT_PROTECTION != checkpointAES_GCM
        #error \
            "QuietSwitch: the ESP store leaves traces of its keys in RAM, so checkpoints need checkpointAES_GCM."
    #endif
    #if configESP_STORE_BYTES > 240 * 1024
        #error "QuietSwitch: beside checkpoints, configESP_STORE_BYTES is at most 240 KiB."
    #endif
    #define prvMakeLock()
    #define prvLock   vCheckpointHold
    #define prvUnlock vCheckpointRelease
#elif configUSE_MUTEXES != 1
    #error "QuietSwitch: the ESP store needs configUSE_MUTEXES as 1."
#else
static SemaphoreHandle_t xLock;

static void prvMakeLock( void )
{
    #if configSUPPORT_STATIC_ALLOCATION == 1
    static StaticSemaphore_t xMemory;

    xLock = xLock ?: xSemaphoreCreateMutexStatic( &xMemory );
    #else
    if( ( xLock = xLock ?: xSemaphoreCreateMutex() ) == NULL )
    {
        prvStop( "configTOTAL_HEAP_SIZE is too small for the ESP store's mutex" );
    }
    #endif
}

static void prvLock( void )
{
    while( xSemaphoreTake( xLock, portMAX_DELAY ) != pdPASS )
    {
    }
}

    #define prvUnlock() ( void ) xSemaphoreGive( xLock )
#endif

static volatile bool xStarted;

static EspStatus_t prvEnter( void )
{
    prvLock();
    return eEspEnsureMounted();
}

static EspStatus_t prvLeave( EspStatus_t eStatus )
{
    vEspForgetKeys();
    prvWipe( &xEspPacket, sizeof( xEspPacket ) );
    vEspNoteView();
    prvUnlock();
    return eStatus;
}

/* The expression is worked out under the lock, if the store is usable. */
#define storeWITH_LOCK( eExpression ) \
    ( xStarted ? prvLeave( prvEnter() ?: ( eExpression ) ) : eEspNotStarted )

EspStatus_t eEspStart( const EspAssociation_t * pxAssociations, size_t uxCount )
{
    /* The settings that the host needs. The section is not loaded. */
    __asm__( ".pushsection .quietswitch_esp, \"\"\n"
             ".ascii \"configESP_REQUEST_SPI=%0\\nconfigESP_TRANSPORT_SPI=%1\\n\"\n"
#if configESP_WIRE == esp6LOWPAN
             ".ascii \"configESP_WIRE=esp6LOWPAN\\nconfigESP_PAN_ID=%2\\n\"\n"
#else
             ".ascii \"configESP_WIRE=espIPV6\\n\"\n"
#endif
             ".popsection" ::"i"( configESP_REQUEST_SPI ),
             "i"( configESP_TRANSPORT_SPI ), "i"( configESP_PAN_ID ) );

    prvMakeLock();
    prvLock();
    xStarted = eEspUseAssociations( pxAssociations, uxCount ) == eEspOk;

    if( !xStarted )
    {
        prvUnlock();
        return eEspBadArgument;
    }

    return prvLeave( eEspRemount() );
}

EspStatus_t eEspErase( void )
{
    if( !xStarted )
    {
        return eEspNotStarted;
    }

    prvLock();

    if( ulEspVaultFormat() <= espFORMAT )
    {
        ( void ) ullEspTakeNonces( 1 );
        vEspSetVaultState( eEspUnformatted );
    }

    return prvLeave( eEspRemount() );
}

static EspStatus_t prvCreate( size_t uxFile, uint32_t ulSpi, size_t uxRecordBytes )
{
    EspOpened_t xFile = { .uxIndex = uxFile };
    EspStatus_t eStatus;

    if( uxFile >= espFILES || uxRecordBytes == 0U )
    {
        return eEspBadArgument;
    }

    if( xEspGetEntry( uxFile, &xFile.xEntry ) )
    {
        return eEspExists;
    }

    xFile.xEntry.ucRecordBytes = ( uint8_t ) uxRecordBytes;
    eStatus = uxRecordBytes > espMOST_RECORD_BYTES ? eEspTooLarge : eEspAssociate( &xFile, ulSpi );

    if( eStatus == eEspOk )
    {
        vEspPutEntry( uxFile, &xFile.xEntry );
    }

    return eStatus;
}

EspStatus_t eEspCreate( size_t uxFile, uint32_t ulSpi, size_t uxRecordBytes )
{
    return storeWITH_LOCK( prvCreate( uxFile, ulSpi, uxRecordBytes ) );
}

static EspStatus_t prvDescribe( size_t uxFile, EspFile_t * pxFile )
{
    EspEntry_t xEntry;

    if( uxFile >= espFILES || !xEspGetEntry( uxFile, &xEntry ) )
    {
        return eEspNoFile;
    }

    *pxFile = ( EspFile_t ){ xEntry.ulSpi, xEntry.ulRecords, xEntry.ucRecordBytes };
    return eEspOk;
}

EspStatus_t eEspDescribe( size_t uxFile, EspFile_t * pxFile )
{
    return pxFile == NULL ? eEspBadArgument : storeWITH_LOCK( prvDescribe( uxFile, pxFile ) );
}

static EspStatus_t prvDelete( size_t uxFile )
{
    EspFile_t xFile;

    return prvDescribe( uxFile, &xFile ) ?: eEspRemoveFile( uxFile );
}

EspStatus_t eEspDelete( size_t uxFile )
{
    return storeWITH_LOCK( prvDelete( uxFile ) );
}

EspStatus_t eEspRekey( size_t uxFile, uint32_t ulSpi )
{
    EspOpened_t xFile;

    return storeWITH_LOCK( eEspOpenFile( &xFile, uxFile, true )
                               ?: eEspCopyRecords( &xFile, ulSpi ) );
}

static EspStatus_t prvAppend( size_t uxFile, const void * pvData, size_t uxBytes )
{
    EspOpened_t xFile;
    EspStatus_t eStatus = eEspOpenFile( &xFile, uxFile, true );

    if( eStatus != eEspOk )
    {
        return eStatus;
    }

    return uxBytes > xFile.xEntry.ucRecordBytes ? eEspTooLarge
                                                : eEspAppendRecord( &xFile, pvData, uxBytes );
}

EspStatus_t eEspAppend( size_t uxFile, const void * pvData, size_t uxBytes )
{
    return pvData == NULL && uxBytes != 0U ? eEspBadArgument
                                           : storeWITH_LOCK( prvAppend( uxFile, pvData, uxBytes ) );
}

static EspStatus_t prvRead( size_t uxFile, uint32_t ulNumber, void * pvData, size_t * puxBytes )
{
    EspOpened_t xFile;
    EspStatus_t eStatus = eEspOpenFile( &xFile, uxFile, true );
    size_t uxRoom = *puxBytes;

    if( eStatus != eEspOk || ulNumber - 1U >= xFile.xEntry.ulRecords )
    {
        return eStatus ?: eEspNoRecord;
    }

    vEspLoadKeys( eEspOpening, xFile.pxAssociation );

    if( ( eStatus = eEspFetch( &xFile, ulNumber ) ?: eEspOpenRecord( &xFile ) ) != eEspOk )
    {
        return eStatus;
    }

    if( ( *puxBytes = uxEspPayloadBytes( &xEspPacket ) ) > uxRoom )
    {
        return eEspTooLarge;
    }

    memcpy( pvData, espPAYLOAD( &xEspPacket ), *puxBytes );
    return eEspOk;
}

EspStatus_t eEspRead( size_t uxFile, uint32_t ulNumber, void * pvData, size_t * puxBytes )
{
    return pvData == NULL || puxBytes == NULL
               ? eEspBadArgument
               : storeWITH_LOCK( prvRead( uxFile, ulNumber, pvData, puxBytes ) );
}

EspStatus_t eEspSend( size_t uxFile,
                      uint32_t ulFirst,
                      uint32_t ulCount,
                      EspMode_t eMode,
                      const uint8_t * pucTo,
                      EspSent_t * pxSent )
{
    uint32_t ulAligned[ espADDRESS_BYTES / 4U ];
    EspReport_t xReport;
    EspStatus_t eStatus;

    prvWipe( &xReport, sizeof( xReport ) );

    if( pucTo != NULL )
    {
        pucTo = memcpy( ulAligned, pucTo, sizeof( ulAligned ) );
    }

    eStatus = storeWITH_LOCK( eEspSendRange( uxFile, ulFirst, ulCount, eMode, pucTo, &xReport ) );

    if( pxSent != NULL )
    {
        *pxSent = ( EspSent_t ){ xReport.ulCount - xReport.ulDamaged - xReport.ulMissing,
                                 xReport.ulDamaged, xReport.ulMissing };
    }

    return eStatus;
}

/* Even with an unusable store, so that the host learns why. */
EspStatus_t eEspAnswer( void )
{
    return xStarted ? prvLeave( eEspServeRequest( prvEnter() ) ) : eEspNotStarted;
}

const char * pcEspExplain( EspStatus_t eStatus )
{
#define storeMEANING( eName, pcMeaning ) pcMeaning,
    static const char * const pcMeanings[] = { espEACH_STATUS( storeMEANING ) };

    return ( size_t ) eStatus < sizeof( pcMeanings ) / sizeof( *pcMeanings ) ? pcMeanings[ eStatus ]
                                                                             : "unknown status";
}
