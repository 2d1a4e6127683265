package gcn

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/irsift/irsift/oracle/internal/platform"
)

// encoding is a set of the ways to encode an instruction.
type encoding uint16

const (
	salu  encoding = 1 << iota
	short          // VOP1, VOP2 and VOPC
	long           // VOP3 and VOP3P
	sdwa
	special // a vector instruction whose operands say it all
	smem
	ds
	flat
	global
	scratch
	mubuf
	unchecked // its operands are hints or bit fields

	dual   = short | long
	triple = dual | sdwa

	vectorAccess = flat | global | scratch | mubuf
)

// class is what an operand may be. A capital is written, the rest are read.
type class byte

const (
	vectorOut class = 'V'
	scalarOut class = 'S'
	maskOut   class = 'M' // a bit for each lane
	vectorIn  class = 'v'
	scalarIn  class = 's'
	maskIn    class = 'm'
	uniformIn class = 'u' // an SGPR or a constant
	anyIn     class = 'x' // that, or a VGPR
	immediate class = 'i' // part of the instruction word
	literalIn class = 'k' // always the literal
	addressIn class = 'a' // VGPRs, as many as the other operands ask for
	baseIn    class = 'b' // an SGPR pair, or "off"
)

func (c class) isWritten() bool { return c < 'a' }

type slot struct {
	class class
	bits  int
}

// form describes an instruction on one GPU.
type form struct {
	encodings encoding
	slots     []slot
}

// family is a row of the table of instructions. Braces in its names give
// alternatives. Each operand is a class and a width; with no width, a result has
// that of the first type in the name, and a source that of the last.
type family struct {
	first, last int // generations
	encodings   encoding
	operands    string
	names       string
}

var scalarFamilies = []family{
	{8, 12, salu, "S u", "s_{mov,cmov,not,brev}_b{32,64} s_{bcnt0,bcnt1,ff1,flbit}_i32_b{32,64} s_flbit_i32{,_i64} s_abs_i32"},
	{8, 12, salu, "S u32", "s_sext_i32_i{8,16} s_bitset{0,1}_b{32,64}"},
	{8, 12, salu, "S u", "s_{and,or,xor,andn2,orn2,nand,nor,xnor}_saveexec_b64 s_movreld_b{32,64}"},
	{9, 12, salu, "S u", "s_{andn1,orn1}_saveexec_b64"},
	{10, 12, salu, "S u", "s_{and,or,xor,andn1,orn1,andn2,orn2,nand,nor,xnor}_saveexec_b32"},
	{8, 12, salu, "S s", "s_movrels_b{32,64}"},
	{8, 12, salu, "S u u", "s_{and,or,xor,andn2,orn2,nand,nor,xnor,cselect}_b{32,64} s_{add,sub,min,max}_{i,u}32 s_{addc,subb}_u32 s_{mul,absdiff}_i32"},
	{8, 12, salu, "S u u32", "s_{lshl,lshr}_b{32,64} s_ashr_i{32,64} s_bfe_{i,u}{32,64}"},
	{8, 12, salu, "S u32 u32", "s_bfm_b{32,64}"},
	{9, 12, salu, "S u32 u32", "s_lshl{1,2,3,4}_add_u32 s_mul_hi_{i,u}32 s_pack_{ll,lh,hh}_b32_b16"},
	{8, 12, salu, "S i16", "s_{movk,addk,mulk}_i32"},
	{8, 12, salu, "u u", "s_cmp_{eq,lg,lt,le,gt,ge}_{i,u}32 s_cmp_{eq,lg}_u64"},
	{8, 12, salu, "u u32", "s_bitcmp{0,1}_b{32,64}"},
	{8, 11, salu, "s i16", "s_cmpk_{eq,lg,lt,le,gt,ge}_{i,u}32"},
	{8, 12, salu, "S", "s_getpc_b64"},
	{8, 12, salu, "s", "s_setpc_b64"},
	{8, 12, salu, "S u", "s_swappc_b64"},
	{8, 12, unchecked, "", "s_branch s_cbranch_{scc0,scc1,vccz,vccnz,execz,execnz} s_endpgm s_nop v_nop s_waitcnt s_setreg{,_imm32}_b32"},
	{8, 9, unchecked, "", "s_set_gpr_idx_{on,off}"},
	{10, 12, unchecked, "", "s_clause s_waitcnt_depctr s_{denorm,round}_mode"},
	{10, 11, unchecked, "", "s_inst_prefetch s_waitcnt_vscnt buffer_gl{0,1}_inv"},
	{11, 12, unchecked, "", "s_delay_alu"},
	{11, 12, salu, "S u32 u32", "s_pack_hl_b32_b16"},
	{12, 12, unchecked, "", "s_wait_{load,store,ds,km,exp,sample,bvh}cnt s_wait_{load,store}cnt_dscnt s_wait_alu global_{inv,wb,wbinv}"},
	{12, 12, salu, "S u u", "s_{add_nc,sub_nc,mul}_u64 s_{add,sub,mul,min,max,minimum,maximum,fmac}_f{16,32}"},
	{12, 12, salu, "S u", "s_{floor,ceil,trunc,rndne}_f{16,32} s_cvt_f32_{f16,i32,u32} s_cvt_{f16,i32,u32}_f32 s_cvt_hi_f32_f16"},
	{12, 12, salu, "u u", "s_cmp_{lt,eq,le,gt,lg,ge,o,u,nge,nlg,ngt,nle,neq,nlt}_f{16,32}"},
}

const (
	floatTests = "{f,lt,eq,le,gt,lg,ge,o,u,nge,nlg,ngt,nle,neq,nlt,tru}"
	intTests   = "{lt,eq,le,gt,ne,ge}"
	roundings  = "{floor,ceil,trunc,rndne,fract,rcp,rsq,sqrt,frexp_mant}"
)

var vectorFamilies = []family{
	{8, 12, triple, "V x", "v_{mov,not,bfrev,ffbl}_b32 v_ffbh_{i,u}32 v_" + roundings + "_f{16,32} v_rcp_iflag_f32 v_frexp_exp_{i16_f16,i32_f32}"},
	{8, 12, triple, "V x", "v_cvt_{f32_f16,f16_f32,flr_i32_f32,f32_ubyte0,f32_ubyte1,f32_ubyte2,f32_ubyte3} v_cvt_f16_{i,u}16 v_cvt_{i,u}16_f16 v_cvt_f32_{i,u}32 v_cvt_{i,u}32_f32"},
	{8, 12, dual, "V x", "v_" + roundings + "_f64 v_cvt_f64_{f,i,u}32 v_cvt_{f,i,u}32_f64 v_frexp_exp_i32_f64"},
	{8, 8, dual, "V x", "v_movreld_b32"},
	{8, 8, dual, "V v", "v_movrels_b32"},
	{10, 12, triple, "V x", "v_movreld_b32"},
	{10, 12, triple, "V v", "v_movrels_b32"},

	{8, 12, triple, "V x x", "v_{add,sub,subrev,mul,min,max}_f{16,32} v_ldexp_f16 v_{and,or,xor,lshlrev,lshrrev}_b32 v_ashrrev_i32 v_{min,max}_{i,u}32 v_mul{,_hi}_{i32_i24,u32_u24}"},
	{8, 9, triple, "V x x", "v_{add,sub,subrev,mul_lo}_u16 v_{min,max}_{i,u}16 v_{lshlrev,lshrrev}_b16 v_ashrrev_i16"},
	{10, 12, long, "V x x", "v_{add,sub}_nc_{u16,i16,i32} v_mul_lo_u16 v_{min,max}_{i,u}16 v_{lshlrev,lshrrev}_b16 v_ashrrev_i16"},
	{9, 9, triple, "V x x", "v_{add,sub,subrev}_u32"},
	{9, 9, long, "V x x", "v_{add,sub}_i{16,32}"},
	{10, 12, triple, "V x x", "v_{add,sub,subrev}_nc_u32 v_xnor_b32"},
	{8, 12, triple, "V x x m", "v_cndmask_b32"},
	{8, 8, triple, "V x x", "v_mac_f{16,32}"},
	{9, 9, dual, "V x x", "v_mac_f16"},
	{10, 12, dual, "V x x", "v_fmac_f{16,32}"},
	{10, 12, short, "V x x", "v_pk_fmac_f16"},

	{8, 8, triple, "V M x x", "v_{add,sub,subrev}_u32"},
	{9, 9, triple, "V M x x", "v_{add,sub,subrev}_co_u32"},
	{10, 12, long, "V M x x", "v_{add,sub,subrev}_co_u32"},
	{8, 8, triple, "V M x x m", "v_{addc,subb,subbrev}_u32"},
	{9, 9, triple, "V M x x m", "v_{addc,subb,subbrev}_co_u32"},
	{10, 12, triple, "V M x x m", "v_{add,sub,subrev}_co_ci_u32"},

	{8, 12, long, "V x x", "v_{add,mul,min,max}_f64 v_ldexp_f32 v_bfm_b32 v_{bcnt,mbcnt_lo,mbcnt_hi}_u32_b32 v_mul_{lo,hi}_{i,u}32 v_cvt_pk_{i16_i32,u16_u32}"},
	{8, 12, long, "V x32 x", "v_{lshlrev,lshrrev}_b64 v_ashrrev_i64"},
	{8, 12, long, "V x x32", "v_ldexp_f64"},
	{8, 12, long, "V x x x", "v_{fma,div_fixup}_f{16,32,64} v_div_fmas_f{32,64} v_mad_{i16,u16,i32_i24,u32_u24} v_{min3,max3,med3}_{f,i,u}32"},
	{8, 12, long, "V x x x", "v_{alignbit,alignbyte,bfi,perm}_b32 v_bfe_{i,u}32 v_sad_u32"},
	{8, 9, long, "V x x x", "v_mad_f16"},
	{9, 9, long, "V x x x", "v_{div_fixup,fma}_legacy_f16 v_mad_legacy_{f,i,u}16"},
	{9, 12, long, "V x x x", "v_{add3,add_lshl,lshl_add,xad}_u32 v_{and_or,lshl_or,or3}_b32 v_{min3,max3,med3}_{f,i,u}16 v_pk_{fma_f16,mad_i16,mad_u16}"},
	{10, 12, long, "V x x x", "v_xor3_b32"},
	{9, 12, long, "V x x x32", "v_mad_{i32_i16,u32_u16}"},
	{8, 12, long, "V M x x x", "v_div_scale_f{32,64}"},
	{8, 12, long, "V M x x x64", "v_mad_{i64_i32,u64_u32}"},
	{9, 12, long, "V x x", "v_pack_b32_f16 v_pk_{add,mul,min,max}_f16 v_pk_{add,sub,min,max}_{i,u}16 v_pk_{mul_lo_u16,lshlrev_b16,lshrrev_b16,ashrrev_i16}"},
	{10, 12, long, "V x16 x16 x16", "v_fma_{mix_f32,mixlo_f16,mixhi_f16}"},

	{8, 9, special, "V x v k", "v_madak_f16"},
	{8, 9, special, "V x k v", "v_madmk_f16"},
	{10, 12, special, "V x v k", "v_fmaak_f{16,32}"},
	{10, 12, special, "V x k v", "v_fmamk_f{16,32}"},
	{8, 12, special, "S v", "v_readfirstlane_b32"},
	{8, 12, special, "S v u", "v_readlane_b32"},
	{8, 12, special, "V u u", "v_writelane_b32"},
	{9, 12, special, "V V", "v_swap_b32"},

	{11, 12, dual, "V x", "v_{mov,not}_b16 v_cvt_{i32_i16,u32_u16}"},
	{11, 12, long, "V x x", "v_{and,or,xor}_b16 v_cvt_pk_{i16,u16}_f32"},
	{11, 12, long, "V x x m", "v_cndmask_b16"},
	{11, 12, long, "V x x x", "v_{minmax,maxmin}_{f16,f32,i32,u32}"},
	{11, 12, special, "V V", "v_swap_b16"},
	{12, 12, dual, "V x x", "v_{add,mul,min,max}_f64"},
	{12, 12, dual, "V x32 x", "v_lshlrev_b64"},
	{12, 12, long, "V x x", "v_{minimum,maximum}_f{16,32,64} v_pk_{minimum,maximum}_f16"},
	{12, 12, long, "V x x x", "v_{minimum3,maximum3,minimummaximum,maximumminimum}_f{16,32}"},
}

// traitFamilies are those that a GPU has by a trait, beside those of its generation.
var traitFamilies = map[platform.GPUTraits][]family{
	platform.Mad: {
		{8, 10, long, "V x x x", "v_mad_f32"}, {9, 10, dual, "V x x", "v_mac_f32"},
		{8, 10, special, "V x v k", "v_madak_f32"}, {8, 10, special, "V x k v", "v_madmk_f32"},
	},
	platform.MadMix: {{9, 9, long, "V x16 x16 x16", "v_mad_{mix_f32,mixlo_f16,mixhi_f16}"}},
	platform.Dot: {
		{9, 9, dual, "V x x", "v_fmac_f32"}, {9, 9, triple, "V x x", "v_xnor_b32"}, {9, 9, short, "V x x", "v_pk_fmac_f16"},
		{9, 9, long, "V x16 x16 x16", "v_fma_{mix_f32,mixlo_f16,mixhi_f16}"}, {9, 12, long, "V32 x32 x32 x32", "v_dot{4_u32_u8,8_u32_u4}"},
	},
	platform.CDNA2: {
		{9, 9, long, "V64 x64 x64", "v_pk_{add,mul}_f32 v_pk_mov_b32"}, {9, 9, long, "V64 x64 x64 x64", "v_pk_fma_f32"},
		{9, 9, dual, "V x x", "v_fmac_f64"}, {9, 9, long, "V x", "v_accvgpr_{read,write,mov}_b32"},
	},
	platform.CDNA3: {
		{9, 9, dual, "V x", "v_mov_b64"}, {9, 9, long, "V x x32 x", "v_lshl_add_u64"},
		{9, 9, special, "V x v k", "v_fmaak_f32"}, {9, 9, special, "V x k v", "v_fmamk_f32"},
	},
	platform.CDNA4: {
		{9, 9, long, "V x x x", "v_bitop3_b{16,32} v_{minimum3,maximum3}_f32 v_pk_{minimum3,maximum3}_f16 v_ashr_pk_{i8,u8}_i32"},
		{9, 9, long, "V x x", "v_cvt_pk_f16_f32"},
	},
}

// compareFamilies knows that from GFX10 v_cmpx writes only EXEC.
func compareFamilies() (families []family) {
	for _, f := range []family{
		{encodings: triple, operands: "x x", names: "_" + floatTests + "_f{16,32}"}, {encodings: dual, operands: "x x", names: "_" + floatTests + "_f64"},
		{encodings: triple, operands: "x x", names: "_" + intTests + "_{i,u}{16,32}"}, {encodings: dual, operands: "x x", names: "_" + intTests + "_{i,u}64"},
		{encodings: triple, operands: "x x32", names: "_class_f{16,32}"}, {encodings: dual, operands: "x x32", names: "_class_f64"},
	} {
		families = append(families, family{8, 12, f.encodings, "M " + f.operands, "v_cmp" + f.names},
			family{8, 9, f.encodings, "M " + f.operands, "v_cmpx" + f.names}, family{10, 12, f.encodings, f.operands, "v_cmpx" + f.names})
	}
	return families
}

func memoryFamilies(unpackedD16 bool) (families []family) {
	for _, size := range []struct {
		first, bits                  int
		loads, stores, reads, writes string
	}{
		{8, 32, "{ubyte,sbyte,ushort,sshort,dword}", "{byte,short,dword}", "{u8,i8,u16,i16,b32}", "b{8,16,32}"},
		{9, 32, "{ubyte,sbyte,short}_d16{,_hi}", "{byte,short}_d16_hi", "{u8,i8,u16}_d16{,_hi}", "b{8,16}_d16_hi"},
		{8, 64, "dwordx2", "dwordx2", "b64", "b64"}, {8, 96, "dwordx3", "dwordx3", "b96", "b96"}, {8, 128, "dwordx4", "dwordx4", "b128", "b128"},
	} {
		first, out, in := size.first, fmt.Sprint("V", size.bits), fmt.Sprint("v", size.bits)
		families = append(families,
			family{first, 12, flat, out + " a", "flat_load_" + size.loads}, family{first, 12, flat, "a " + in, "flat_store_" + size.stores},
			family{9, 12, global, out + " a b64", "global_load_" + size.loads}, family{9, 12, global, "a " + in + " b64", "global_store_" + size.stores},
			family{9, 12, scratch, out + " a b32", "scratch_load_" + size.loads}, family{9, 12, scratch, "a " + in + " b32", "scratch_store_" + size.stores},
			family{first, 12, mubuf, out + " a s128 u32", "buffer_load_" + size.loads}, family{first, 12, mubuf, in + " a s128 u32", "buffer_store_" + size.stores},
			family{first, 12, ds, out + " a", "ds_read_" + size.reads}, family{first, 12, ds, "a " + in, "ds_write_" + size.writes})
	}
	for i, components := range []string{"x", "xy", "xyz", "xyzw"} {
		halves := i/2 + 1
		if unpackedD16 {
			halves = i + 1
		}
		families = append(families, family{8, 12, mubuf, fmt.Sprintf("V%d a s128 u32", 32*(i+1)), "buffer_load_format_" + components},
			family{8, 12, mubuf, fmt.Sprintf("V%d a s128 u32", 32*halves), "buffer_load_format_d16_" + components})
	}
	for i, count := range []string{"", "x2", "x4", "x8", "x16"} {
		families = append(families, family{8, 12, smem, fmt.Sprintf("S%d s64 u32", 32<<i), "s_load_dword" + count})
	}
	families = append(families, family{12, 12, smem, "S96 s64 u32", "s_load_dwordx3"}, family{12, 12, smem, "S32 s64 u32", "s_load_{ubyte,sbyte,ushort,sshort}"})
	return append(families, family{8, 12, ds, "V64 a", "ds_read2{,st64}_b32"}, family{8, 12, ds, "V128 a", "ds_read2{,st64}_b64"},
		family{8, 12, ds, "a v v", "ds_write2{,st64}_b{32,64}"})
}

var formsByArch sync.Map

// formsOf returns the instructions by name. Those of other GPUs are there as nil.
func formsOf(arch Arch) map[string]*form {
	if forms, ok := formsByArch.Load(arch); ok {
		return forms.(map[string]*form)
	}
	forms := map[string]*form{}
	add := func(families []family, applies bool) {
		for _, f := range families {
			for _, name := range expand(f.names) {
				if applies && f.first <= arch.Generation && arch.Generation <= f.last {
					forms[name] = f.form(name, arch)
				} else if forms[name] == nil {
					forms[name] = nil
				}
			}
		}
	}
	add(slices.Concat(scalarFamilies, vectorFamilies, compareFamilies(), memoryFamilies(arch.Is(platform.UnpackedD16))), true)
	for trait, families := range traitFamilies {
		add(families, arch.Is(trait))
	}
	formsByArch.Store(arch, forms)
	return forms
}

func expand(patterns string) (names []string) {
	for pattern := range strings.FieldsSeq(patterns) {
		before, rest, found := strings.Cut(pattern, "{")
		if !found {
			names = append(names, pattern)
			continue
		}
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			names = append(names, expand(before+choice+after)...)
		}
	}
	return names
}

func (f family) form(name string, arch Arch) *form {
	var widths []int
	for part := range strings.SplitSeq(name, "_") {
		if bits, err := strconv.Atoi(part[1:]); err == nil && strings.ContainsAny(part[:1], "bfiu") {
			widths = append(widths, bits)
		}
	}
	result := &form{encodings: f.encodings}
	if arch.Generation >= 11 {
		result.encodings &^= sdwa
	}
	for word := range strings.FieldsSeq(f.operands) {
		s := slot{class: class(word[0])}
		switch s.bits, _ = strconv.Atoi(word[1:]); {
		case s.bits != 0 || s.class == addressIn:
		case s.class == maskOut || s.class == maskIn:
			s.bits = arch.WaveSize
		case s.class.isWritten():
			s.bits = widths[0]
		default:
			s.bits = widths[len(widths)-1]
		}
		result.slots = append(result.slots, s)
	}
	return result
}
