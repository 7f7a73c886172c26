/* Reads a pipeline's settings and runs. */
#include "pg/call.h"

#include "access/relation.h"
#include "access/tableam.h"
#include "access/tupconvert.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

static void
require_pipeline_table(Relation table, Oid row_type)
{
	if (table->rd_rel->reloftype != row_type || table->rd_rel->relkind != RELKIND_RELATION ||
	    table->rd_rel->relpersistence == RELPERSISTENCE_TEMP)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
		        errmsg("\"%s\" is not a table of %s", RelationGetRelationName(table),
		               format_type_be(row_type)));
	if (!has_privs_of_role(GetUserId(), table->rd_rel->relowner))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_TABLE, RelationGetRelationName(table));
}

/*
 * The rows of a typed table, for those who have its owner's rights. A SELECT would do, except that
 * planning it runs the functions in the table's indexes and policies: a DBA who looked at the
 * status view would run any role's code.
 */
SQL_FUNCTION(btydti_stored_rows)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Relation table = try_relation_open(PG_GETARG_OID(0), AccessShareLock);

	InitMaterializedSRF(fcinfo, 0);
	if (table == NULL) /* Unregistered a moment ago. */
		return (Datum) 0;
	require_pipeline_table(table, result->setDesc->tdtypeid);

	/* A restored table lacks the dropped columns that an upgraded type may have. */
	TupleConversionMap *map = convert_tuples_by_name(RelationGetDescr(table), result->setDesc);
	TupleTableSlot *row = table_slot_create(table, NULL);
	TupleTableSlot *converted = MakeSingleTupleTableSlot(result->setDesc, &TTSOpsVirtual);
	TableScanDesc scan = table_beginscan(table, GetActiveSnapshot(), 0, NULL);

	while (table_scan_getnextslot(scan, ForwardScanDirection, row))
	{
		TupleTableSlot *fields = map ? execute_attr_map_slot(map->attrMap, row, converted) : row;

		CHECK_FOR_INTERRUPTS();
		slot_getallattrs(fields);
		tuplestore_putvalues(result->setResult, result->setDesc, fields->tts_values,
		                     fields->tts_isnull);
	}
	table_endscan(scan);
	ExecDropSingleTupleTableSlot(converted);
	ExecDropSingleTupleTableSlot(row);
	/* The lock stays, since the rows may point into the table's TOAST storage. */
	relation_close(table, NoLock);
	return (Datum) 0;
}
