/*
 * Which association a file has, and which nonces.
 * SPDX-License-Identifier: Apache-2.0
 *
 * One count in the vault serves every key, and moves before a nonce is used. So neither a cut, nor
 * a file that is made again, nor an older image can bring a nonce back.
 */

#include <string.h>

#include "private/device.h"
#include "private/records.h"

/* An entry has 48 bits for its birth. */
#define entriesLAST_BIRTH ( ( 1ULL << 48 ) - 1U )

static const EspAssociation_t * pxTable;
static size_t uxTableLength;

static bool prvIsValid( const EspAssociation_t * pxAssociation )
{
    return pxAssociation->ulSpi != 0U &&
           ( pxAssociation->eSuite == eEspGcm || pxAssociation->eSuite == eEspCtrXcbc ) &&
           ( pxAssociation->ulKeyBytes == 20U || pxAssociation->ulKeyBytes == 36U );
}

const EspAssociation_t * pxEspAssociation( uint32_t ulSpi )
{
    for( size_t ux = 0; ux < uxTableLength; ux++ )
    {
        if( pxTable[ ux ].ulSpi == ulSpi && prvIsValid( &pxTable[ ux ] ) )
        {
            return &pxTable[ ux ];
        }
    }

    return NULL;
}

EspStatus_t eEspUseAssociations( const EspAssociation_t * pxAssociations, size_t uxCount )
{
    pxTable = pxAssociations;
    uxTableLength = pxAssociations == NULL ? 0U : uxCount;

    for( size_t ux = 0; ux < uxTableLength; ux++ )
    {
        if( pxEspAssociation( pxTable[ ux ].ulSpi ) != &pxTable[ ux ] )
        {
            uxTableLength = 0;
        }
    }

    return uxTableLength == 0U ? eEspBadArgument : eEspOk;
}

static uint32_t prvMix( uint32_t ulCheck, const void * pvData, size_t uxBytes )
{
    for( const EspWord_t *pul = pvData, *pulEnd = pul + uxBytes / 4U; pul != pulEnd; pul++ )
    {
        ulCheck = ( ulCheck ^ *pul ) * 0x9e3779b1UL;
        ulCheck ^= ulCheck >> 15;
    }

    return ulCheck;
}

/* Against mistakes, not attackers: it stays in the vault. */
static uint32_t prvCheckOf( const EspAssociation_t * pxAssociation )
{
    uint32_t ulCheck = prvMix( 1, pxAssociation->ucSource, espADDRESS_BYTES );

    ulCheck = prvMix( ulCheck, pxAssociation->ucDestination, espADDRESS_BYTES );
    ulCheck = prvMix( ulCheck, pxAssociation->ucKey, pxAssociation->ulKeyBytes );
    return prvMix( ulCheck, pxAssociation->ucXcbcKey,
                   pxAssociation->eSuite == eEspGcm ? 0U : sizeof( pxAssociation->ucXcbcKey ) );
}

static bool prvIsOfAFile( uint32_t ulSpi )
{
    EspEntry_t xEntry;

    for( size_t ux = 0; ux < espFILES; ux++ )
    {
        if( xEspGetEntry( ux, &xEntry ) && xEntry.ulSpi == ulSpi )
        {
            return true;
        }
    }

    return false;
}

static EspStatus_t prvBeBorn( EspOpened_t * pxFile )
{
    EspEntry_t * pxEntry = &pxFile->xEntry;

    if( ullEspNonces() >= entriesLAST_BIRTH )
    {
        return eEspSpent;
    }

    uint64_t ullBorn = ullEspTakeNonces( 1 );

    pxEntry->ulSpi = pxFile->pxAssociation->ulSpi;
    pxEntry->ulCheck = prvCheckOf( pxFile->pxAssociation );
    pxEntry->ucSuite = pxFile->pxAssociation->eSuite;
    pxEntry->ulBornLow = ( uint32_t ) ullBorn;
    pxEntry->usBornHigh = ( uint16_t ) ( ullBorn >> 32 );
    return eEspOk;
}

EspStatus_t eEspOpenFile( EspOpened_t * pxFile, size_t uxFile, bool xWithKeys )
{
    pxFile->uxIndex = uxFile;

    if( uxFile >= espFILES || !xEspGetEntry( uxFile, &pxFile->xEntry ) )
    {
        return eEspNoFile;
    }

    if( ( pxFile->pxAssociation = pxEspAssociation( pxFile->xEntry.ulSpi ) ) == NULL )
    {
        return eEspNoAssociation;
    }

    return pxFile->pxAssociation->eSuite != pxFile->xEntry.ucSuite ||
                   ( xWithKeys && prvCheckOf( pxFile->pxAssociation ) != pxFile->xEntry.ulCheck )
               ? eEspOtherKey
               : eEspOk;
}

/* Its sequence numbers start again whenever the association has changed. */
EspStatus_t eEspOpenTransport( EspOpened_t * pxTransport )
{
    EspEntry_t * pxEntry = &pxTransport->xEntry;
    EspStatus_t eStatus = eEspOk;

    *pxTransport = ( EspOpened_t ){ .pxAssociation = pxEspAssociation( configESP_TRANSPORT_SPI ) };

    if( pxTransport->pxAssociation == NULL )
    {
        return eEspNoAssociation;
    }

    if( prvIsOfAFile( configESP_TRANSPORT_SPI ) )
    {
        return eEspInUse;
    }

    if( ( !xEspGetEntry( espTRANSPORT, pxEntry ) || pxEntry->ulSpi != ( configESP_TRANSPORT_SPI ) ||
          pxEntry->ulCheck != prvCheckOf( pxTransport->pxAssociation ) ) &&
        ( eStatus = prvBeBorn( pxTransport ) ) == eEspOk )
    {
        vEspPutEntry( espTRANSPORT, pxEntry );
    }

    return eStatus;
}

/* Two files with one SPI could swap their records. */
EspStatus_t eEspAssociate( EspOpened_t * pxFile, uint32_t ulSpi )
{
    const EspAssociation_t * pxAssociation = pxFile->pxAssociation = pxEspAssociation( ulSpi );

    if( pxAssociation == NULL )
    {
        return eEspNoAssociation;
    }

    if( prvIsOfAFile( ulSpi ) || ulSpi == ( configESP_REQUEST_SPI ) ||
        ulSpi == ( configESP_TRANSPORT_SPI ) )
    {
        return eEspInUse;
    }

    return xEspFits( pxAssociation, pxAssociation->ucDestination, espFILE_TEXT_WORDS( pxFile ) )
               ? prvBeBorn( pxFile )
               : eEspTooLarge;
}

EspStatus_t
eEspReserve( const EspOpened_t * pxFile, uint32_t ulCount, uint32_t ulLifetime, uint32_t * pulAge )
{
    uint64_t ullBorn = ullEspBorn( &pxFile->xEntry );

    if( ullEspNonces() - ullBorn + ulCount >= ulLifetime )
    {
        return eEspSpent;
    }

    *pulAge = ( uint32_t ) ( ullEspTakeNonces( ulCount ) - ullBorn );
    return eEspOk;
}

/* The serial number keeps apart two devices that have been given one key by mistake. */
uint64_t ullEspIv( const EspOpened_t * pxFile, uint32_t ulAge )
{
    uint64_t ullSerial = ( uint64_t ) deviceSERIAL[ 1 ] << 32 | deviceSERIAL[ 0 ];

    return ullSerial + ullEspBorn( &pxFile->xEntry ) + ulAge;
}
