/*
 * An ESP packet in transport mode (RFC 4303) with a UDP datagram in it, and the keys for one.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef ESP_PACKET_H
#define ESP_PACKET_H

#include <stdbool.h>

#include "../esp_store.h"
#include "words.h"

#define espADDRESS_BYTES       16U
#define espHEADER_WORDS        4U
#define espICV_WORDS( eSuite ) ( ( eSuite ) == eEspGcm ? 4U : 3U )

/* The encrypted part: the UDP header, the payload, padding, its length and the next header. */
#define espTEXT_WORDS( uxPayloadBytes ) ( ( 8U + ( uxPayloadBytes ) + 2U + 3U ) / 4U )

#define espMOST_SEALED_WORDS ( espTEXT_WORDS( espMOST_RECORD_BYTES ) + espICV_WORDS( eEspGcm ) )

/* The words are as on the wire. The integrity value follows the text. */
typedef struct
{
    size_t uxTextWords;
    union
    {
        uint32_t ulWords[ espHEADER_WORDS + espMOST_SEALED_WORDS ];
        struct
        {
            uint32_t ulSpi, ulSequence, ulIv[ 2 ];
            uint32_t ulText[ espMOST_SEALED_WORDS ];
        };
    };
} EspPacket_t;

#define espICV( pxPacket )     ( &( pxPacket )->ulText[ ( pxPacket )->uxTextWords ] )
#define espPAYLOAD( pxPacket ) ( ( uint8_t * ) &( pxPacket )->ulText[ 2 ] )

/* GCC would call its library for this. */
static inline uint32_t ulEspSwap( uint32_t ulWord )
{
    return ulWord << 24 | ( ulWord & 0xff00U ) << 8 | ( ulWord >> 8 & 0xff00U ) | ulWord >> 24;
}

static inline void vEspNumber( EspPacket_t * pxPacket, uint32_t ulSequence, uint64_t ullIv )
{
    pxPacket->ulSequence = ulEspSwap( ulSequence );
    pxPacket->ulIv[ 0 ] = ulEspSwap( ( uint32_t ) ( ullIv >> 32 ) );
    pxPacket->ulIv[ 1 ] = ulEspSwap( ( uint32_t ) ullIv );
}

/* esp_datagram.c: the text in the clear. */

/* Puts the UDP header before the payload, and fills uxTextWords behind it. */
void vEspWrap( EspPacket_t * pxPacket,
               const EspAssociation_t * pxAssociation,
               uint16_t usPort,
               size_t uxPayloadBytes );

/* The payload's length, or -1 if the text is no datagram to that port with a valid checksum. */
int iEspUnwrap( const EspPacket_t * pxPacket,
                const EspAssociation_t * pxAssociation,
                uint16_t usPort );

/* What the UDP header says, which may be more than there is. */
static inline size_t uxEspPayloadBytes( const EspPacket_t * pxPacket )
{
    return ( ulEspSwap( pxPacket->ulText[ 1 ] ) >> 16 ) - 8U;
}

/* Takes and returns the second word of the UDP header. */
uint32_t ulEspRedirect( uint32_t ulWord, const uint8_t * pucFrom, const uint8_t * pucTo );

/* esp_cipher.c. It holds two associations at a time: one to open with, and one to seal with. */

typedef enum
{
    eEspOpening,
    eEspSealing
} EspKeys_t;

void vEspLoadKeys( EspKeys_t eKeys, const EspAssociation_t * pxAssociation );
void vEspForgetKeys( void );

/* Encrypts, and adds the integrity value. */
void vEspSeal( EspPacket_t * pxPacket );

/* Checks and decrypts. After false, the text is of no use. */
bool xEspOpen( EspPacket_t * pxPacket );

/* For eEspCtrXcbc alone, all with the keys for opening. */
bool xEspCheck( const EspPacket_t * pxPacket );
void vEspSign( EspPacket_t * pxPacket );
void vEspPatch( EspPacket_t * pxPacket, const uint8_t * pucFrom, const uint8_t * pucTo );

/* esp_wire.c: IPv6, or its compressed form. */

/* Whether a packet can go that way, whatever its sequence number. */
bool xEspFits( const EspAssociation_t * pxAssociation, const uint8_t * pucTo, size_t uxTextWords );

void vEspTransmit( const EspPacket_t * pxPacket,
                   const EspAssociation_t * pxAssociation,
                   const uint8_t * pucTo );

/* Whether the link's inbox has an ESP packet of that association, which is not yet checked. */
bool xEspReceive( EspPacket_t * pxPacket, const EspAssociation_t * pxAssociation );

#endif /* ESP_PACKET_H */
