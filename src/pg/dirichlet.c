#include "pg/dirichlet.h"

#include "utils/builtins.h"

#include "math/dirichlet.h"
#include "pg/dist_functions.h"
#include "pg/plain_array.h"

void
require_label_count(int64 count)
{
	if (count > MAX_LABELS)
		over_limit(errmsg("a dirichlet_dist can have at most %d labels", MAX_LABELS),
		           errhint("Gather the rare labels under one."));
}

int
compare_labels(const text *a, const text *b)
{
	int length_a = VARSIZE_ANY_EXHDR(a), length_b = VARSIZE_ANY_EXHDR(b);
	int order = memcmp(VARDATA_ANY(a), VARDATA_ANY(b), Min(length_a, length_b));

	return order != 0 ? order : length_a - length_b;
}

static int
by_label(const void *a, const void *b)
{
	return compare_labels(((const Category *) a)->label, ((const Category *) b)->label);
}

void
dirichlet_settle(Dirichlet d)
{
	qsort(d.categories, d.count, sizeof(Category), by_label);
	for (Category *category = d.categories; category < d.categories + d.count; category++)
	{
		require_shape(category->alpha, "alpha");
		if (category > d.categories && by_label(category - 1, category) == 0)
			reject(errmsg("label \"%s\" is given twice", text_to_cstring(category->label)));
	}
}

static Dirichlet
dirichlet_of_arrays(Datum label_list, Datum alpha_list)
{
	ArrayType *names = DatumGetArrayTypeP(label_list), *alphas = DatumGetArrayTypeP(alpha_list);
	Datum *labels;
	Dirichlet d;

	if (ARR_NDIM(names) != 1 || ARR_NDIM(alphas) != 1 ||
	    ARR_DIMS(names)[0] != ARR_DIMS(alphas)[0] || array_contains_nulls(names) ||
	    array_contains_nulls(alphas))
		reject(
		    errmsg("labels and alpha must be lists of one length, neither empty nor with NULLs"));
	require_label_count(ARR_DIMS(names)[0]);
	deconstruct_array(names, TEXTOID, -1, false, TYPALIGN_INT, &labels, NULL, &d.count);
	d.categories = palloc(d.count * sizeof(Category));
	for (int i = 0; i < d.count; i++)
		d.categories[i] =
		    (Category){DatumGetTextPP(labels[i]), ((double *) ARR_DATA_PTR(alphas))[i]};
	dirichlet_settle(d);
	return d;
}

Dirichlet
dirichlet_from_datum(Datum composite)
{
	Datum fields[2];
	bool nulls[2];

	composite_fields(composite, 2, 2, fields, nulls);
	return dirichlet_of_arrays(fields[0], fields[1]);
}

static double *
alphas_of(Dirichlet d)
{
	double *alphas = palloc(d.count * sizeof(double));

	for (int i = 0; i < d.count; i++)
		alphas[i] = d.categories[i].alpha;
	return alphas;
}

Datum
dirichlet_result(FunctionCallInfo fcinfo, Dirichlet d)
{
	Datum *labels = palloc(d.count * sizeof(Datum));

	for (int i = 0; i < d.count; i++)
		labels[i] = PointerGetDatum(d.categories[i].label);

	Datum fields[] = {
	    PointerGetDatum(construct_array(labels, d.count, TEXTOID, -1, false, TYPALIGN_INT)),
	    float_array(alphas_of(d), 0, d.count)};

	return composite_result(fcinfo, fields, NULL);
}

SQL_FUNCTION(dirichlet_dist)
{
	return dirichlet_result(fcinfo, dirichlet_of_arrays(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)));
}

SQL_FUNCTION(dirichlet_marginal)
{
	Dirichlet d = dirichlet_from_datum(PG_GETARG_DATUM(0));
	Category wanted = {PG_GETARG_TEXT_PP(1)};
	const Category *found = bsearch(&wanted, d.categories, d.count, sizeof(Category), by_label);

	if (found == NULL || d.count == 1)
		PG_RETURN_NULL();
	return dist_result(
	    fcinfo, &beta_type,
	    (double[]){found->alpha, dirichlet_rests(alphas_of(d), d.count)[found - d.categories]});
}

SQL_FUNCTION(dirichlet_marginals)
{
	Dirichlet d = dirichlet_from_datum(PG_GETARG_DATUM(0));
	const double *rests = dirichlet_rests(alphas_of(d), d.count);

	InitMaterializedSRF(fcinfo, 0);

	Oid share_type = TupleDescAttr(((ReturnSetInfo *) fcinfo->resultinfo)->setDesc, 1)->atttypid;
	TupleDesc share = TypeGetTupleDesc(share_type, NIL);

	for (int i = 0; i < d.count; i++)
	{
		Datum fields[] = {Float8GetDatum(d.categories[i].alpha), Float8GetDatum(rests[i])};
		Datum row[] = {PointerGetDatum(d.categories[i].label),
		               HeapTupleGetDatum(heap_form_tuple(share, fields, (bool[]){false, false}))};

		emit_row(fcinfo, row, (bool[]){false, d.count == 1});
	}
	return (Datum) 0;
}

SQL_FUNCTION(dirichlet_mean)
{
	Dirichlet d = dirichlet_from_datum(PG_GETARG_DATUM(0));
	double *shares = alphas_of(d);

	normalise_shares(shares, d.count);
	return float_array(shares, 0, d.count);
}

SQL_FUNCTION(dirichlet_sample)
{
	Dirichlet d = dirichlet_from_datum(PG_GETARG_DATUM(0));
	double *draws = palloc(d.count * sizeof(double));

	for (int i = 0; i < d.count; i++)
		draws[i] = session_uniform(fcinfo);
	dirichlet_from_uniforms(alphas_of(d), d.count, draws);
	return float_array(draws, 0, d.count);
}
