; What llc 22 makes of kernel.ll for gfx900, without comments and metadata.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.globl	k
	.p2align	8
	.type	k,@function
k:
	s_load_dwordx4 s[4:7], s[8:9], 0x0
	s_load_dword s10, s[8:9], 0x10
	v_lshlrev_b32_e32 v1, 4, v0
	s_add_u32 s0, s0, s17
	v_lshlrev_b32_e32 v5, 2, v0
	s_waitcnt lgkmcnt(0)
	global_load_dwordx4 v[1:4], v1, s[6:7]
	s_addc_u32 s1, s1, 0
	v_mov_b32_e32 v6, v5
	s_getpc_b64 s[6:7]
	s_add_u32 s6, s6, table@gotpcrel32@lo+4
	s_addc_u32 s7, s7, table@gotpcrel32@hi+12
	s_load_dwordx2 s[6:7], s[6:7], 0x0
	s_ashr_i32 s11, s10, 31
	s_lshl_b64 s[8:9], s[10:11], 2
	s_waitcnt lgkmcnt(0)
	s_add_u32 s6, s6, s8
	s_addc_u32 s7, s7, s9
	s_mov_b32 s9, 0
	s_waitcnt vmcnt(0)
	buffer_store_dword v1, v6, s[0:3], 0 offen
	s_waitcnt vmcnt(0)
	buffer_load_dword v7, v6, s[0:3], 0 offen glc
	s_waitcnt vmcnt(0)
	ds_write_b32 v5, v2
	ds_read_b32 v5, v5
	s_load_dword s8, s[6:7], 0x0
	s_mov_b64 s[6:7], 0
.LBB0_1:
	s_add_i32 s9, s9, 1
	v_ashrrev_i32_e32 v6, 3, v7
	v_cmp_gt_u32_e32 vcc, s9, v0
	s_or_b64 s[6:7], vcc, s[6:7]
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v7, v6, v5
	s_andn2_b64 exec, exec, s[6:7]
	s_cbranch_execnz .LBB0_1
	s_or_b64 exec, exec, s[6:7]
	v_div_scale_f32 v5, s[6:7], v4, v4, v3
	v_div_scale_f32 v6, vcc, v3, v4, v3
	v_lshlrev_b32_e32 v0, 5, v0
	v_pk_add_u16 v11, v1, v2 op_sel:[0,1] op_sel_hi:[1,0] clamp
	v_add_u32_sdwa v12, v3, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_3 src1_sel:DWORD
	v_rcp_f32_e32 v8, v5
	v_fma_f32 v9, -v5, v8, 1.0
	v_fma_f32 v8, v9, v8, v8
	v_mul_f32_e32 v9, v6, v8
	v_fma_f32 v10, -v5, v9, v6
	v_fma_f32 v9, v10, v8, v9
	v_fma_f32 v5, -v5, v9, v6
	v_div_fmas_f32 v10, v5, v8, v9
	v_add_co_u32_e32 v5, vcc, v1, v3
	v_addc_co_u32_e32 v6, vcc, v2, v4, vcc
	v_mov_b32_e32 v8, s8
	v_mul_f32_e64 v9, |v3|, -v4
	v_div_fixup_f32 v10, v10, v4, v3
	global_store_dwordx4 v0, v[5:8], s[4:5]
	global_store_dwordx4 v0, v[9:12], s[4:5] offset:16
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel k
		.amdhsa_group_segment_fixed_size 256
		.amdhsa_private_segment_fixed_size 36
		.amdhsa_kernarg_size 280
		.amdhsa_user_sgpr_count 14
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 1
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 1
		.amdhsa_user_sgpr_flat_scratch_init 1
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 1
		.amdhsa_system_sgpr_workgroup_id_z 1
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 2
		.amdhsa_next_free_vgpr 13
		.amdhsa_next_free_sgpr 18
		.amdhsa_reserve_vcc 1
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	k, .Lfunc_end0-k
	.section	.AMDGPU.csdata,"",@progbits
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.section	.AMDGPU.csdata,"",@progbits
	.type	table,@object
	.section	.rodata,"a",@progbits
	.globl	table
	.p2align	2, 0x0
table:
	.long	11
	.long	22
	.long	33
	.long	44
	.size	table, 16

	.section	".note.GNU-stack","",@progbits
