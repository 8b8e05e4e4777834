/*
 * Part of esp_wire.c: plain IPv6, with ESP as its only further header.
 * SPDX-License-Identifier: Apache-2.0
 */

#define wireESP       50U
#define wireHOP_LIMIT 64U

bool xEspFits( const EspAssociation_t * pxAssociation, const uint8_t * pucTo, size_t uxTextWords )
{
    ( void ) pxAssociation, ( void ) pucTo, ( void ) uxTextWords;
    return true;
}

void vEspTransmit( const EspPacket_t * pxPacket,
                   const EspAssociation_t * pxAssociation,
                   const uint8_t * pucTo )
{
    size_t uxWords = 2U + wireBODY_WORDS( pxPacket->uxTextWords, pxAssociation->eSuite );

    deviceOUTBOX[ 0 ] = 0x60;
    deviceOUTBOX[ 1 ] = ulEspSwap( 4U * uxWords << 16 | wireESP << 8 | wireHOP_LIMIT );
    prvCopyWords( &deviceOUTBOX[ 2 ], pxAssociation->ucSource, 4 );
    prvCopyWords( &deviceOUTBOX[ 6 ], pucTo, 4 );
    prvCopyWords( &deviceOUTBOX[ 10 ], pxPacket->ulWords, uxWords );
    deviceSEND = 40U + 4U * uxWords;
}

bool xEspReceive( EspPacket_t * pxPacket, const EspAssociation_t * pxAssociation )
{
    uint32_t ulShape = ulEspSwap( deviceWORDS( deviceINBOX )[ 1 ] ) >> 8;

    prvCopyWords( pxPacket->ulWords, &deviceINBOX[ 40 ], 2 );

    return deviceINBOX[ 0 ] >> 4 == 6U && ulShape == ( ( deviceRECEIVED - 40U ) << 8 | wireESP ) &&
           prvInboxHas( 8, pxAssociation->ucSource, espADDRESS_BYTES ) &&
           prvInboxHas( 24, pxAssociation->ucDestination, espADDRESS_BYTES ) &&
           pxPacket->ulSpi == ulEspSwap( pxAssociation->ulSpi ) &&
           prvTakeBody( pxPacket, pxAssociation->eSuite, 48 );
}
