/*
 * Part of esp_wire.c: one IEEE 802.15.4 frame, with IPv6 compressed as in RFC 6282, and ESP as in
 * section III.A of Bagci, Raza, Chung, Roedig and Voigt, "Combined Secure Storage and Communication
 * for the Internet of Things".
 * SPDX-License-Identifier: Apache-2.0
 *
 * Context 0 is the node's own /64. An address in it follows from the frame's, and any other goes
 * whole, by way of the coordinator. Multicast is the link's broadcast (RFC 4944, section 3).
 */

/* Of 127, since the radio adds the frame check sequence. */
#define wireMOST_BYTES        125U
#define wireMOST_HEADER_BYTES ( 21U + 2U + espADDRESS_BYTES + 2U + 8U )

#define wireFRAME_NUMBER_AT 2U
#define wireCONTROL         0x41U /* a data frame, with one PAN identifier */
#define wireOF_2006         0x10U /* the version that a payload of over 102 bytes needs */
#define wireCOORDINATOR     0U
#define wireBROADCAST       0xffffU
#define wireSHORT_ADDRESS   2U
#define wireLONG_ADDRESS    3U
#define wireIPHC            0x7eU /* no class, no flow, hop limit 64, next header compressed */
#define wireFROM_FRAME      3U
#define wireIN_CONTEXT      4U
#define wireNHC_IPSEC       0xebU
#define wireNHC_ESP         0xe0U

#define wireIS_MULTICAST( pucAddress ) ( ( pucAddress )[ 0 ] == 0xffU )

typedef struct
{
    const uint8_t *pucSource, *pucDestination;
    const uint8_t * pucNode; /* one of those */
    uint32_t ulSpi;
} Route_t;

static uint8_t * prvPutNumber( uint8_t * puc, uint32_t ulNumber, size_t uxBytes )
{
    while( uxBytes-- != 0U )
    {
        *puc++ = ( uint8_t ) ( ulNumber >> 8U * uxBytes );
    }

    return puc;
}

/* To any byte of the outbox, by aligned stores. It may clear up to 4 bytes beyond. */
static void prvPutWords( uint8_t * puc, const uint32_t * pulFrom, size_t uxWords )
{
    size_t uxOddBytes = ( uintptr_t ) puc % 4U;
    EspWord_t * pulTo = ( EspWord_t * ) ( puc - uxOddBytes );
    uint32_t ulUp = 8U * uxOddBytes, ulLast = pulFrom[ 0 ];

    memcpy( puc, &ulLast, 4 );

    /* In two steps, since C has no shift by 32. */
    for( size_t ux = 1; ux < uxWords; ux++ )
    {
        uint32_t ulNext = pulFrom[ ux ];

        pulTo[ ux ] = ulLast >> 1 >> ( 31U - ulUp ) | ulNext << ulUp;
        ulLast = ulNext;
    }

    pulTo[ uxWords ] = ulLast >> 1 >> ( 31U - ulUp );
}

/* IPHC's three bits for an address. 0 sends it whole. */
static uint32_t prvAddressMode( const Route_t * pxRoute, const uint8_t * pucAddress )
{
    const EspWord_t * pulAddress = ( const EspWord_t * ) pucAddress;
    const EspWord_t * pulNode = ( const EspWord_t * ) pxRoute->pucNode;

    if( pulAddress[ 0 ] != pulNode[ 0 ] || pulAddress[ 1 ] != pulNode[ 1 ] )
    {
        return 0;
    }

    bool xLinkLocal = pulNode[ 0 ] == ulEspSwap( 0xfe800000UL ) && pulNode[ 1 ] == 0U;

    return xLinkLocal ? wireFROM_FRAME : wireFROM_FRAME | wireIN_CONTEXT;
}

/* The interface identifier with its universal bit flipped, last byte first; or a short address. */
static uint8_t * prvPutLinkAddress( uint8_t * puc, const uint8_t * pucAddress, uint32_t ulMode )
{
    if( ulMode == 0U )
    {
        return prvPutNumber( puc, wireIS_MULTICAST( pucAddress ) ? wireBROADCAST : wireCOORDINATOR,
                             2 );
    }

#pragma GCC unroll 8
    for( size_t ux = 0; ux < 8U; ux++ )
    {
        puc[ ux ] = pucAddress[ 15U - ux ] ^ ( ux == 7U ? 2U : 0U );
    }

    return puc + 8;
}

/* All but the sequence number, which has 4 bytes or 2. Returns the length. */
static size_t prvCompress( uint8_t * pucHeader, const Route_t * pxRoute, size_t uxSequenceBytes )
{
    uint32_t ulSource = prvAddressMode( pxRoute, pxRoute->pucSource );
    uint32_t ulDestination = prvAddressMode( pxRoute, pxRoute->pucDestination );
    uint32_t ulSpi = pxRoute->ulSpi;
    uint32_t ulSpiMode = ( ulSpi > 1U ) + ( ulSpi > 0xffU ) + ( ulSpi > 0xffffU );
    uint8_t * puc = pucHeader;

    *puc++ = wireCONTROL;
    *puc++ = ( ulSource ? wireLONG_ADDRESS : wireSHORT_ADDRESS ) << 6 | wireOF_2006 |
             ( ulDestination ? wireLONG_ADDRESS : wireSHORT_ADDRESS ) << 2;
    *puc++ = 0;
    *puc++ = ( configESP_PAN_ID ) & 0xff;
    *puc++ = ( configESP_PAN_ID ) >> 8;
    puc = prvPutLinkAddress( puc, pxRoute->pucDestination, ulDestination );
    puc = prvPutLinkAddress( puc, pxRoute->pucSource, ulSource );

    *puc++ = wireIPHC;
    *puc++ = ulSource << 4 | wireIS_MULTICAST( pxRoute->pucDestination ) << 3 | ulDestination;

    if( ulSource == 0U || ulDestination == 0U )
    {
        memcpy( puc, ulSource ? pxRoute->pucDestination : pxRoute->pucSource, espADDRESS_BYTES );
        puc += espADDRESS_BYTES;
    }

    *puc++ = wireNHC_IPSEC;
    *puc++ = wireNHC_ESP | ulSpiMode << 2 | ( uxSequenceBytes == 4U ) << 1;
    return prvPutNumber( puc, ulSpi, ulSpiMode == 3U ? 4U : ulSpiMode ) - pucHeader;
}

#define wireOUTWARD( pxAssociation, pucTo )                                           \
    ( &( Route_t ) { ( pxAssociation )->ucSource, pucTo, ( pxAssociation )->ucSource, \
                     ( pxAssociation )->ulSpi } )

bool xEspFits( const EspAssociation_t * pxAssociation, const uint8_t * pucTo, size_t uxTextWords )
{
    uint8_t ucHeader[ wireMOST_HEADER_BYTES ];
    size_t uxHeaderBytes = prvCompress( ucHeader, wireOUTWARD( pxAssociation, pucTo ), 4 ) + 4U;

    return uxHeaderBytes + 4U * wireBODY_WORDS( uxTextWords, pxAssociation->eSuite ) <=
           wireMOST_BYTES;
}

void vEspTransmit( const EspPacket_t * pxPacket,
                   const EspAssociation_t * pxAssociation,
                   const uint8_t * pucTo )
{
    static uint8_t ucFrames;
    uint32_t ulSequence = ulEspSwap( pxPacket->ulSequence );
    size_t uxSequenceBytes = ulSequence > 0xffffU ? 4U : 2U;
    size_t uxBodyBytes = 4U * wireBODY_WORDS( pxPacket->uxTextWords, pxAssociation->eSuite );
    uint8_t *pucFrame = ( uint8_t * ) deviceOUTBOX, *puc = pucFrame;

    puc += prvCompress( pucFrame, wireOUTWARD( pxAssociation, pucTo ), uxSequenceBytes );
    puc = prvPutNumber( puc, ulSequence, uxSequenceBytes );
    pucFrame[ wireFRAME_NUMBER_AT ] = ucFrames++;
    prvPutWords( puc, &pxPacket->ulWords[ 2 ], uxBodyBytes / 4U );
    __asm__ volatile( "" ::: "memory" );
    deviceSEND = puc + uxBodyBytes - pucFrame;
}

/* Only a header in the very form that the node would give it. */
bool xEspReceive( EspPacket_t * pxPacket, const EspAssociation_t * pxAssociation )
{
    const Route_t xRoute = { pxAssociation->ucSource, pxAssociation->ucDestination,
                             pxAssociation->ucDestination, pxAssociation->ulSpi };
    uint8_t ucHeader[ wireMOST_HEADER_BYTES ];

    for( size_t uxSequenceBytes = 2; uxSequenceBytes <= 4U; uxSequenceBytes += 2U )
    {
        size_t uxAt = prvCompress( ucHeader, &xRoute, uxSequenceBytes );
        uint32_t ulSequence = 0;

        ucHeader[ wireFRAME_NUMBER_AT ] = deviceINBOX[ wireFRAME_NUMBER_AT ];

        if( prvInboxHas( 0, ucHeader, uxAt ) )
        {
            for( size_t ux = 0; ux < uxSequenceBytes; ux++ )
            {
                ulSequence = ulSequence << 8 | deviceINBOX[ uxAt++ ];
            }

            pxPacket->ulSpi = ulEspSwap( pxAssociation->ulSpi );
            pxPacket->ulSequence = ulEspSwap( ulSequence );
            return prvTakeBody( pxPacket, pxAssociation->eSuite, uxAt );
        }
    }

    return false;
}
