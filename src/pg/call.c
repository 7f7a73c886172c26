#include "pg/call.h"

#include "access/htup_details.h"
#include "miscadmin.h"
#include "nodes/execnodes.h"
#include "utils/builtins.h"
#include "utils/typcache.h"

#define MAX_FLOAT_FIELDS 16

typedef struct CallSite
{
	TupleDesc result_type;
	void *cache;
} CallSite;

static bool no_nulls[MaxTupleAttributeNumber];

static CallSite *
call_site(FunctionCallInfo fcinfo)
{
	FmgrInfo *function = fcinfo->flinfo;

	if (function->fn_extra == NULL)
		function->fn_extra = MemoryContextAllocZero(function->fn_mcxt, sizeof(CallSite));
	return function->fn_extra;
}

void *
call_cache(FunctionCallInfo fcinfo, size_t bytes)
{
	CallSite *site = call_site(fcinfo);

	if (site->cache == NULL)
		site->cache = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, bytes);
	return site->cache;
}

Datum
composite_result(FunctionCallInfo fcinfo, Datum *values, bool *nulls)
{
	CallSite *site = call_site(fcinfo);

	if (site->result_type == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
		TupleDesc type;

		if (get_call_result_type(fcinfo, NULL, &type) != TYPEFUNC_COMPOSITE)
			elog(ERROR, "function does not return a composite");
		site->result_type = BlessTupleDesc(type);
		MemoryContextSwitchTo(caller);
	}
	return HeapTupleGetDatum(heap_form_tuple(site->result_type, values, nulls ? nulls : no_nulls));
}

Datum
composite_result_of_floats(FunctionCallInfo fcinfo, const double *fields, int count)
{
	Datum values[MAX_FLOAT_FIELDS];

	Assert(count <= MAX_FLOAT_FIELDS);
	for (int i = 0; i < count; i++)
		values[i] = Float8GetDatum(fields[i]);
	return composite_result(fcinfo, values, NULL);
}

void
emit_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	CHECK_FOR_INTERRUPTS();
	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls ? nulls : no_nulls);
}

void
composite_fields(Datum composite, int count, int required, Datum *values, bool *nulls)
{
	HeapTupleHeader header = DatumGetHeapTupleHeader(composite);
	HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header), .t_data = header};
	Oid type = HeapTupleHeaderGetTypeId(header);
	TupleDesc fields = lookup_rowtype_tupdesc(type, HeapTupleHeaderGetTypMod(header));

	if (fields->natts != count)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
		        errmsg("%s has %d fields, not %d", format_type_be(type), fields->natts, count),
		        errhint("Run ALTER EXTENSION conjhmm UPDATE."));
	heap_deform_tuple(&tuple, fields, values, nulls);
	for (int i = 0; i < required; i++)
		if (nulls[i])
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
			        errmsg("field %s of %s must not be NULL",
			               NameStr(TupleDescAttr(fields, i)->attname), format_type_be(type)));
	ReleaseTupleDesc(fields);
}

MemoryContext
aggregate_context(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
		        errmsg("this function is a part of an aggregate and cannot be called on its own"));
	return context;
}

Bytes
bytes_argument(FunctionCallInfo fcinfo, int argument)
{
	bytea *bytes = PG_GETARG_BYTEA_PP(argument);

	return (Bytes){(const uint8 *) VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes)};
}

bytea *
bytea_to_fill(size_t length)
{
	bytea *bytes = palloc(VARHDRSZ + length);

	SET_VARSIZE(bytes, VARHDRSZ + length);
	return bytes;
}

void
refuse_state(void)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
	        errmsg("the value is not a state of this aggregate"));
}

void
require_order_by(FunctionCallInfo fcinfo, const char *example)
{
	Aggref *aggregate = AggGetAggref(fcinfo);
	bool ordered = aggregate
	                   ? aggregate->aggorder != NIL
	                   : ((WindowAgg *) ((PlanState *) fcinfo->context)->plan)->ordNumCols > 0;

	if (!ordered)
		reject(errmsg("this aggregate needs an ORDER BY"),
		       errdetail("Without one, rows arrive in no particular order."),
		       errhint("Write %s.", example));
}

void
refuse_null(const char *name)
{
	ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("%s must not be NULL", name));
}

void
refuse_number(double value, const char *name, const char *expected)
{
	reject(errmsg("%s (%s) must be %s", name, float_text(value), expected));
}

int64
require_between(int64 value, int64 least, int64 most, const char *name)
{
	if (value < least || value > most)
		reject(errmsg("%s (%lld) must be between %lld and %lld", name, (long long) value,
		              (long long) least, (long long) most));
	return value;
}
