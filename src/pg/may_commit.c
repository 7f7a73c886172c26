/* What PL/pgSQL cannot ask for itself. */
#include "pg/call.h"

#include "executor/spi.h"

/* Whether the calling procedure may COMMIT, which it may not in a transaction block. */
SQL_FUNCTION(btydti_may_commit)
{
	PG_RETURN_BOOL(SPI_inside_nonatomic_context());
}
