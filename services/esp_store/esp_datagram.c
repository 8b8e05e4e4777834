/*
 * What ESP encrypts: a UDP datagram, and the trailer.
 * SPDX-License-Identifier: Apache-2.0
 *
 * A one's complement sum comes out the same in either byte order (RFC 1071), so none is swapped.
 */

#include "private/packet.h"

#define datagramUDP 17U

static uint32_t prvNetworkOrder( uint32_t ulHalf )
{
    return ulHalf >> 8 | ( ulHalf & 0xffU ) << 8;
}

static uint32_t prvSum( const uint8_t * pucData, size_t uxBytes )
{
    uint32_t ulEven = uxBytes % 2U ? pucData[ uxBytes - 1U ] : 0U, ulOdd = 0;

    for( const uint8_t * pucEnd = pucData + ( uxBytes & ~1U ); pucData < pucEnd; pucData += 2 )
    {
        ulEven += pucData[ 0 ];
        ulOdd += pucData[ 1 ];
    }

    return ulEven + ( ulOdd << 8 );
}

static uint32_t prvFold( uint32_t ulSum )
{
    ulSum = ( ulSum & 0xffffU ) + ( ulSum >> 16 );
    return ( ulSum + ( ulSum >> 16 ) ) & 0xffffU;
}

/* UDP sends all ones in place of zero. Without a branch, since the sum is secret. */
static uint32_t prvChecksum( uint32_t ulSum )
{
    uint32_t ulChecksum = prvFold( ulSum ) ^ 0xffffU;

    return ulChecksum | ( ulChecksum - 1U ) >> 16;
}

/* With IPv6's pseudo-header. */
static uint32_t prvSumOfDatagram( const EspPacket_t * pxPacket,
                                  const EspAssociation_t * pxAssociation,
                                  size_t uxBytes )
{
    return prvSum( pxAssociation->ucSource, espADDRESS_BYTES ) +
           prvSum( pxAssociation->ucDestination, espADDRESS_BYTES ) + prvNetworkOrder( uxBytes ) +
           prvNetworkOrder( datagramUDP ) + prvSum( ( const uint8_t * ) pxPacket->ulText, uxBytes );
}

void vEspWrap( EspPacket_t * pxPacket,
               const EspAssociation_t * pxAssociation,
               uint16_t usPort,
               size_t uxPayloadBytes )
{
    size_t uxBytes = 8U + uxPayloadBytes, uxPadding = 4U * pxPacket->uxTextWords - uxBytes - 2U;
    uint8_t * pucTrailer = ( uint8_t * ) pxPacket->ulText + uxBytes;

    pxPacket->ulSpi = ulEspSwap( pxAssociation->ulSpi );
    pxPacket->ulText[ 0 ] = prvNetworkOrder( usPort ) * 0x10001U;
    pxPacket->ulText[ 1 ] = prvNetworkOrder( uxBytes );
    pxPacket->ulText[ 1 ] |= prvChecksum( prvSumOfDatagram( pxPacket, pxAssociation, uxBytes ) )
                             << 16;

    for( size_t ux = 1; ux <= uxPadding; ux++ )
    {
        *pucTrailer++ = ( uint8_t ) ux;
    }

    pucTrailer[ 0 ] = ( uint8_t ) uxPadding;
    pucTrailer[ 1 ] = datagramUDP;
}

int iEspUnwrap( const EspPacket_t * pxPacket,
                const EspAssociation_t * pxAssociation,
                uint16_t usPort )
{
    uint32_t ulLast = pxPacket->ulText[ pxPacket->uxTextWords - 1U ];
    size_t uxBytes = prvNetworkOrder( pxPacket->ulText[ 1 ] & 0xffffU );
    size_t uxPadding = ulLast >> 16 & 0xffU;

    bool xValid = ulLast >> 24 == datagramUDP && uxBytes >= 8U &&
                  uxBytes + uxPadding + 2U == 4U * pxPacket->uxTextWords &&
                  pxPacket->ulText[ 0 ] >> 16 == prvNetworkOrder( usPort ) &&
                  prvFold( prvSumOfDatagram( pxPacket, pxAssociation, uxBytes ) ) == 0xffffU;

    return xValid ? ( int ) uxBytes - 8 : -1;
}

/* RFC 1624, equation 3. */
uint32_t ulEspRedirect( uint32_t ulWord, const uint8_t * pucFrom, const uint8_t * pucTo )
{
    uint32_t ulWithout =
        ( ~ulWord >> 16 ) + ( prvFold( prvSum( pucFrom, espADDRESS_BYTES ) ) ^ 0xffffU );

    return ( ulWord & 0xffffU ) | prvChecksum( ulWithout + prvSum( pucTo, espADDRESS_BYTES ) )
                                      << 16;
}
