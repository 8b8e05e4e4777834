/*
 * The store is set up before the scheduler. Three tasks that preempt each other then use a file
 * each, which is one more than it keeps open. SPDX-License-Identifier: Apache-2.0
 */

#include <stdlib.h>

#include "FreeRTOS.h"
#include "task.h"

#include "esp_store.h"

#define mainTASKS 3U

static EspAssociation_t xAssociations[ mainTASKS ];
static volatile uint8_t ucDone[ mainTASKS ];

static void prvTask( void * pvFile )
{
    size_t uxFile = ( size_t ) pvFile;

    for( uint32_t ulNumber = 1; ulNumber <= 4U; ulNumber++ )
    {
        uint32_t ulRecord = uxFile << 8 | ulNumber;
        size_t uxBytes = sizeof( ulRecord );

        configASSERT( eEspAppend( uxFile, &ulRecord, uxBytes ) == eEspOk );
        configASSERT( eEspRead( uxFile, ulNumber / 2U + 1U, &ulRecord, &uxBytes ) == eEspOk );
        configASSERT( ulRecord == ( uxFile << 8 | ( ulNumber / 2U + 1U ) ) );
    }

    configASSERT( eEspSend( uxFile, 1, 4, eEspModeD, NULL, NULL ) == eEspOk );
    ucDone[ uxFile ] = 1;

    if( ucDone[ 0 ] && ucDone[ 1 ] && ucDone[ 2 ] )
    {
        exit( EXIT_SUCCESS );
    }

    vTaskSuspend( NULL );
}

int main( void )
{
    for( size_t ux = 0; ux < mainTASKS; ux++ )
    {
        xAssociations[ ux ] = ( EspAssociation_t ){
            .ulSpi = ux + 1U, .ulKeyBytes = 20, .ucKey = { ux }, .eSuite = ux % 2U
        };
    }

    configASSERT( eEspAppend( 0, "", 0 ) == eEspNotStarted );
    configASSERT( eEspStart( xAssociations, mainTASKS ) == eEspOk );
    configASSERT( eEspAnswer() == eEspNoRequest );

    for( size_t ux = 0; ux < mainTASKS; ux++ )
    {
        configASSERT( eEspCreate( ux, ux + 1U, 4 ) == eEspOk );
        xTaskCreate( prvTask, "user", 768, ( void * ) ux, 1, NULL );
    }

    vTaskStartScheduler();
    return EXIT_FAILURE;
}
