package gcn

import (
	"regexp"
	"strings"
	"sync"
)

// GFX11 and GFX12 renamed many instructions and changed none of them. The tables of this package have the older names.

// accessNames gives the older end of a load's or a store's name.
var accessNames = map[string]string{
	"load_u8": "load_ubyte", "load_i8": "load_sbyte", "load_u16": "load_ushort", "load_i16": "load_sshort",
	"load_d16_u8": "load_ubyte_d16", "load_d16_i8": "load_sbyte_d16", "load_d16_b16": "load_short_d16",
	"load_d16_hi_u8": "load_ubyte_d16_hi", "load_d16_hi_i8": "load_sbyte_d16_hi", "load_d16_hi_b16": "load_short_d16_hi",
	"store_b8": "store_byte", "store_b16": "store_short", "store_d16_hi_b8": "store_byte_d16_hi", "store_d16_hi_b16": "store_short_d16_hi",
}

var wordCounts = map[string]string{"32": "", "64": "x2", "96": "x3", "128": "x4", "256": "x8", "512": "x16"}

var (
	accessName = regexp.MustCompile(`^(global|flat|scratch|buffer|s)_((load|store)_(?:b(32|64|96|128|256|512)|\w+))$`)

	renamings = strings.NewReplacer(
		"ds_load_2addr_stride64", "ds_read2st64", "ds_store_2addr_stride64", "ds_write2st64", "ds_load_2addr", "ds_read2", "ds_store_2addr", "ds_write2",
		"ds_load", "ds_read", "ds_store", "ds_write", "load_d16_format", "load_format_d16",
		"_and_not1", "_andn2", "_or_not1", "_orn2", "_and_not0", "_andn1", "_or_not0", "_orn1",
		"v_clz_i32_u32", "v_ffbh_u32", "v_cls_i32", "v_ffbh_i32", "v_ctz_i32_b32", "v_ffbl_b32",
		"s_clz_i32_u", "s_flbit_i32_b", "s_cls_i32", "s_flbit_i32", "s_ctz_i32", "s_ff1_i32",
		"s_add_co_ci_", "s_addc_", "s_sub_co_ci_", "s_subb_", "s_add_co_", "s_add_", "s_sub_co_", "s_sub_", "s_addk_co_", "s_addk_",
		"v_mad_co_", "v_mad_", "_num_f", "_f", "v_cvt_floor_", "v_cvt_flr_", "v_cvt_pk_rtz", "v_cvt_pkrtz",
	)
	olderNames sync.Map
)

// olderName returns what an instruction of GFX11 or GFX12 was called before.
func olderName(name string) string {
	if known, ok := olderNames.Load(name); ok {
		return known.(string)
	}
	older := renamings.Replace(name)
	if m := accessName.FindStringSubmatch(name); m != nil && m[4] != "" {
		older = m[1] + "_" + m[3] + "_dword" + wordCounts[m[4]]
	} else if m != nil && accessNames[m[2]] != "" {
		older = m[1] + "_" + accessNames[m[2]]
	}
	if table[older] != nil { // so that odd text cannot fill the map
		olderNames.Store(strings.Clone(name), strings.Clone(older)) // or each would keep a whole listing alive
	}
	return older
}
