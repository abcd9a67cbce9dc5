#include "core/device/legalize/library.h"

#include "core/ir/symbol.h"
#include "core/pass/query/routines.h"

/* clang-format off */
#define REAL_KINDS(before, after) before "4" after, before "8" after
#define CHARACTER_KINDS(name) name "1", name "2", name "4"

static const char *const entries[] = {
    REAL_KINDS("ModReal", ""), REAL_KINDS("ModuloReal", ""), REAL_KINDS("Exponent", "_4"),
    REAL_KINDS("Exponent", "_8"), REAL_KINDS("Scale", ""), REAL_KINDS("SetExponent", ""),
    REAL_KINDS("Fraction", ""), REAL_KINDS("RRSpacing", ""), REAL_KINDS("Spacing", ""),
    REAL_KINDS("ErfcScaled", ""), "Spacing2By4", "Spacing3By4",
    "StopStatement", "StopStatementText", "Exit", "Abort", "ReportFatalUserError",
    CHARACTER_KINDS("Index"), CHARACTER_KINDS("Scan"), CHARACTER_KINDS("Verify"),
    CHARACTER_KINDS("LenTrim"), CHARACTER_KINDS("CharacterCompareScalar"),
    "Adjustl", "Adjustr", "Repeat",
    "Size", "SizeDim", "LboundDim", "Lbound", "Ubound", "Shape", "IsAssumedSize", "IsContiguous",
    "IsContiguousUpTo", "PointerIsAssociatedWith", "PointerAssociateScalar",
    "PointerSetBounds", "PointerApplyMold", "PointerNullifyCharacter", "PointerAllocate",
    "PointerAllocateSource", "PointerDeallocate", "AllocatableSetBounds", "AllocatableApplyMold",
    "AllocatableInitCharacterForAllocate", "AllocatableAllocate", "AllocatableAllocateSource",
    "AllocatableDeallocate", "MoveAlloc",
    "InitArrayConstructorVector", "PushArrayConstructorValue", "PushArrayConstructorSimpleScalar",
    "Transfer", "TransferSize", "Pack", "Unpack", REAL_KINDS("BesselJn_", ""),
    REAL_KINDS("BesselYn_", ""), REAL_KINDS("BesselJnX0_", ""), REAL_KINDS("BesselYnX0_", ""),
    "ioBeginExternalListOutput", "ioBeginExternalFormattedOutput", "ioBeginFlush", "ioSetAdvance",
    "ioOutputDescriptor", "ioOutputAscii", "ioOutputInteger8", "ioOutputInteger16",
    "ioOutputInteger32", "ioOutputInteger64", "ioOutputInteger128", "ioOutputReal32",
    "ioOutputReal64", "ioOutputComplex32", "ioOutputComplex64", "ioOutputLogical",
    "ioEndIoStatement",
};
/* clang-format on */

Str external_callee(Legalizer *legalizer, Op *op)
{
    const Attr *callee = op_attr(op, SLOT_callee);
    if (!callee)
        return STR("");
    const Op *function = symbol_find(legalizer->context, legalizer->module, symbol_leaf(callee));
    return function && function_has_body(function) ? STR("") : symbol_leaf(callee)->str;
}

bool library_has_entry(Str entry)
{
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (str_is(entry, entries[i]))
            return true;
    return false;
}
