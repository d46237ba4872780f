/* CAL, the interface of AMD's driver, as brooksim provides it in libaticalrt. For C99 and C++98.
   The types are laid out as AMD's were. docs/cal.md says how each function behaves. */
#ifndef __CAL_H__
#define __CAL_H__

#define CALAPI
#define CALAPIENTRY
#define CALAPIENTRYP CALAPIENTRY*

#ifdef __cplusplus
extern "C" {
#endif

typedef void CALvoid;
typedef char CALchar;
typedef signed char CALbyte;
typedef unsigned char CALubyte;
typedef signed short CALshort;
typedef unsigned short CALushort;
typedef signed int CALint;
typedef unsigned int CALuint;
typedef float CALfloat;
typedef double CALdouble;
typedef signed long CALlong;
typedef unsigned long CALulong;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wlong-long"
typedef signed long long CALint64;
typedef unsigned long long CALuint64;
#pragma GCC diagnostic pop

/* Handles. None is ever 0, which is what a call that fails leaves in its result. */
typedef CALuint CALdevice;
typedef CALuint CALcontext;
typedef CALuint CALresource;
typedef CALuint CALmem;
typedef CALuint CALfunc;
typedef CALuint CALname;
typedef CALuint CALmodule;
typedef CALuint CALevent;
typedef struct CALobjectRec* CALobject;
typedef struct CALimageRec* CALimage;

typedef enum CALbooleanEnum { CAL_FALSE, CAL_TRUE } CALboolean;

typedef enum CALresultEnum {
  CAL_RESULT_OK,
  CAL_RESULT_ERROR,
  CAL_RESULT_INVALID_PARAMETER,
  CAL_RESULT_NOT_SUPPORTED,
  CAL_RESULT_ALREADY,
  CAL_RESULT_NOT_INITIALIZED,
  CAL_RESULT_BAD_HANDLE,
  CAL_RESULT_BAD_NAME_TYPE,
  CAL_RESULT_PENDING,
  CAL_RESULT_BUSY,
  CAL_RESULT_WARNING
} CALresult;

typedef enum CALtargetEnum {
  CAL_TARGET_600,
  CAL_TARGET_610,
  CAL_TARGET_630,
  CAL_TARGET_670,
  CAL_TARGET_7XX,
  CAL_TARGET_770,
  CAL_TARGET_710,
  CAL_TARGET_730,
  /* Later chips, which programs name and brooksim does not simulate. */
  CAL_TARGET_CYPRESS,
  CAL_TARGET_JUNIPER,
  CAL_TARGET_REDWOOD,
  CAL_TARGET_CEDAR,
  CAL_TARGET_RESERVED0,
  CAL_TARGET_RESERVED1,
  CAL_TARGET_WRESTLER,
  CAL_TARGET_CAYMAN,
  CAL_TARGET_RESERVED2,
  CAL_TARGET_BARTS
} CALtarget;

/* The last digit counts components. The 32-bit NORM formats hold plain words, whatever their names
   say. */
/* clang-format off */
typedef enum CALformatEnum {
  CAL_FORMAT_UNORM_INT8_1 = 0,   CAL_FORMAT_UNORM_INT8_2 = 1,   CAL_FORMAT_UNORM_INT8_4 = 2,
  CAL_FORMAT_UNORM_INT16_1 = 3,  CAL_FORMAT_UNORM_INT16_2 = 4,  CAL_FORMAT_UNORM_INT16_4 = 5,
  CAL_FORMAT_UNORM_INT32_1 = 16, CAL_FORMAT_UNORM_INT32_2 = 17, CAL_FORMAT_UNORM_INT32_4 = 6,
  CAL_FORMAT_SNORM_INT8_1 = 18,  CAL_FORMAT_SNORM_INT8_2 = 19,  CAL_FORMAT_SNORM_INT8_4 = 7,
  CAL_FORMAT_SNORM_INT16_1 = 8,  CAL_FORMAT_SNORM_INT16_2 = 9,  CAL_FORMAT_SNORM_INT16_4 = 10,
  CAL_FORMAT_SNORM_INT32_1 = 20, CAL_FORMAT_SNORM_INT32_2 = 21, CAL_FORMAT_SNORM_INT32_4 = 22,
  CAL_FORMAT_FLOAT32_1 = 11,     CAL_FORMAT_FLOAT32_2 = 12,     CAL_FORMAT_FLOAT32_4 = 13,
  CAL_FORMAT_FLOAT64_1 = 14,     CAL_FORMAT_FLOAT64_2 = 15,
  CAL_FORMAT_UNSIGNED_INT8_1 = 23,  CAL_FORMAT_UNSIGNED_INT8_2,  CAL_FORMAT_UNSIGNED_INT8_4,
  CAL_FORMAT_SIGNED_INT8_1 = 26,    CAL_FORMAT_SIGNED_INT8_2,    CAL_FORMAT_SIGNED_INT8_4,
  CAL_FORMAT_UNSIGNED_INT16_1 = 29, CAL_FORMAT_UNSIGNED_INT16_2, CAL_FORMAT_UNSIGNED_INT16_4,
  CAL_FORMAT_SIGNED_INT16_1 = 32,   CAL_FORMAT_SIGNED_INT16_2,   CAL_FORMAT_SIGNED_INT16_4,
  CAL_FORMAT_UNSIGNED_INT32_1 = 35, CAL_FORMAT_UNSIGNED_INT32_2, CAL_FORMAT_UNSIGNED_INT32_4,
  CAL_FORMAT_SIGNED_INT32_1 = 38,   CAL_FORMAT_SIGNED_INT32_2,   CAL_FORMAT_SIGNED_INT32_4,
  CAL_FORMAT_UNORM_SHORT_565 = 41,  CAL_FORMAT_UNORM_SHORT_555,  CAL_FORMAT_UNORM_INT10_3,
  CAL_FORMAT_FLOAT16_1 = 44,        CAL_FORMAT_FLOAT16_2,        CAL_FORMAT_FLOAT16_4,
  CAL_FORMAT_32BIT_TYPELESS = CAL_FORMAT_UNSIGNED_INT32_1,
  CAL_FORMAT_LAST = CAL_FORMAT_FLOAT16_4,

  /* The older names. */
  CAL_FORMAT_UBYTE_1 = 0,   CAL_FORMAT_UBYTE_2 = 1,  CAL_FORMAT_UBYTE_4 = 2,
  CAL_FORMAT_USHORT_1 = 3,  CAL_FORMAT_USHORT_2 = 4, CAL_FORMAT_USHORT_4 = 5,
  CAL_FORMAT_UINT_1 = 16,   CAL_FORMAT_UINT_2 = 17,  CAL_FORMAT_UINT_4 = 6,
  CAL_FORMAT_BYTE_1 = 18,   CAL_FORMAT_BYTE_2 = 19,  CAL_FORMAT_BYTE_4 = 7,
  CAL_FORMAT_SHORT_1 = 8,   CAL_FORMAT_SHORT_2 = 9,  CAL_FORMAT_SHORT_4 = 10,
  CAL_FORMAT_INT_1 = 20,    CAL_FORMAT_INT_2 = 21,   CAL_FORMAT_INT_4 = 22,
  CAL_FORMAT_FLOAT_1 = 11,  CAL_FORMAT_FLOAT_2 = 12, CAL_FORMAT_FLOAT_4 = 13,
  CAL_FORMAT_DOUBLE_1 = 14, CAL_FORMAT_DOUBLE_2 = 15
} CALformat;
/* clang-format on */

typedef enum CALresallocflagsEnum {
  CAL_RESALLOC_GLOBAL_BUFFER = 1,
  CAL_RESALLOC_CACHEABLE = 2
} CALresallocflags;

typedef enum CALdimensionEnum {
  CAL_DIM_BUFFER,
  CAL_DIM_1D,
  CAL_DIM_2D,
  CAL_DIM_3D,
  CAL_DIM_CUBEMAP,
  CAL_DIM_FIRST = CAL_DIM_BUFFER,
  CAL_DIM_LAST = CAL_DIM_CUBEMAP
} CALdimension;

typedef struct CALdomainRec {
  CALuint x, y, width, height;
} CALdomain;

typedef struct CALdomain3DRec {
  CALuint width, height, depth;
} CALdomain3D;

typedef struct CALprogramGridRec {
  CALfunc func;
  CALdomain3D gridBlock; /* Threads in a group. */
  CALdomain3D gridSize;  /* Groups. */
  CALuint flags;
} CALprogramGrid;

typedef struct CALprogramGridArrayRec {
  CALprogramGrid* gridArray;
  CALuint num, flags;
} CALprogramGridArray;

typedef struct CALdeviceinfoRec {
  CALtarget target;
  CALuint maxResource1DWidth, maxResource2DWidth, maxResource2DHeight;
} CALdeviceinfo;

/* The next two grew over the years. The caller sets struct_size, and no more is written. Sizes of
   memory are in MB, and clocks in MHz. */
typedef struct CALdeviceattribsRec {
  CALuint struct_size;
  CALtarget target;
  CALuint localRAM, uncachedRemoteRAM, cachedRemoteRAM;
  CALuint engineClock, memoryClock;
  CALuint wavefrontSize, numberOfSIMD;
  CALboolean doublePrecision, localDataShare, globalDataShare, globalGPR, computeShader, memExport;
  CALuint pitch_alignment, surface_alignment;
  CALuint numberOfUAVs;
  CALboolean bUAVMemExport, b3dProgramGrid;
  CALuint numberOfShaderEngines, targetRevision;
  CALuint totalVisibleHeap, totalInvisibleHeap, totalDirectHeap, totalCoherentHeap;
  CALuint totalRemoteSharedHeap, totalCachedRemoteSharedHeap;
} CALdeviceattribs;

typedef struct CALdevicestatusRec {
  CALuint struct_size;
  CALuint availLocalRAM, availUncachedRemoteRAM, availCachedRemoteRAM;
  CALuint availVisibleHeap, availInvisibleHeap, availDirectHeap, availCoherentHeap;
  CALuint availRemoteSharedHeap, availCachedRemoteSharedHeap;
  CALuint largestBlockVisibleHeap, largestBlockInvisibleHeap, largestBlockRemoteHeap;
  CALuint largestBlockCachedRemoteHeap, largestBlockDirectHeap, largestBlockCoherentHeap;
  CALuint largestBlockRemoteSharedHeap, largestBlockCachedRemoteSharedHeap;
} CALdevicestatus;

/* The later of AMD's two layouts. */
typedef struct CALfuncInfoRec {
  CALuint maxScratchRegsNeeded, numSharedGPRUser, numSharedGPRTotal;
  CALboolean eCsSetupMode;
  CALuint numThreadPerGroup, numThreadPerGroupX, numThreadPerGroupY, numThreadPerGroupZ;
  CALuint totalNumThreadGroup, numWavefrontPerSIMD;
  CALboolean isMaxNumWavePerSIMD, setBufferForNumGroup;
  CALuint wavefrontSize, numGPRsAvailable, numGPRsUsed;
  CALuint LDSSizeAvailable, LDSSizeUsed, stackSizeAvailable, stackSizeUsed;
} CALfuncInfo;

#pragma GCC visibility push(default)

CALresult calInit(void);
CALresult calShutdown(void);
CALresult calGetVersion(CALuint* major, CALuint* minor, CALuint* imp);
/* Of this thread's last failure. */
const CALchar* calGetErrorString(void);

CALresult calDeviceGetCount(CALuint* count);
CALresult calDeviceGetInfo(CALdeviceinfo* info, CALuint ordinal);
CALresult calDeviceGetAttribs(CALdeviceattribs* attribs, CALuint ordinal);
CALresult calDeviceGetStatus(CALdevicestatus* status, CALdevice device);
CALresult calDeviceOpen(CALdevice* device, CALuint ordinal);
CALresult calDeviceClose(CALdevice device);

CALresult calResAllocLocal1D(CALresource* resource, CALdevice device, CALuint width,
                             CALformat format, CALuint flags);
CALresult calResAllocLocal2D(CALresource* resource, CALdevice device, CALuint width, CALuint height,
                             CALformat format, CALuint flags);
CALresult calResAllocRemote1D(CALresource* resource, CALdevice* devices, CALuint count,
                              CALuint width, CALformat format, CALuint flags);
CALresult calResAllocRemote2D(CALresource* resource, CALdevice* devices, CALuint count,
                              CALuint width, CALuint height, CALformat format, CALuint flags);
CALresult calResFree(CALresource resource);
/* The pitch counts elements. */
CALresult calResMap(CALvoid** data, CALuint* pitch, CALresource resource, CALuint flags);
CALresult calResUnmap(CALresource resource);

CALresult calCtxCreate(CALcontext* context, CALdevice device);
CALresult calCtxDestroy(CALcontext context);
CALresult calCtxGetMem(CALmem* mem, CALcontext context, CALresource resource);
CALresult calCtxReleaseMem(CALcontext context, CALmem mem);
CALresult calCtxSetMem(CALcontext context, CALname name, CALmem mem);
CALresult calCtxRunProgram(CALevent* event, CALcontext context, CALfunc func,
                           const CALdomain* domain);
CALresult calCtxRunProgramGrid(CALevent* event, CALcontext context, CALprogramGrid* grid);
CALresult calCtxRunProgramGridArray(CALevent* event, CALcontext context,
                                    CALprogramGridArray* grids);
CALresult calCtxIsEventDone(CALcontext context, CALevent event);
CALresult calCtxFlush(CALcontext context);
CALresult calMemCopy(CALevent* event, CALcontext context, CALmem source, CALmem destination,
                     CALuint flags);

CALresult calImageRead(CALimage* image, const CALvoid* buffer, CALuint size);
CALresult calImageFree(CALimage image);
CALresult calModuleLoad(CALmodule* module, CALcontext context, CALimage image);
CALresult calModuleUnload(CALcontext context, CALmodule module);
CALresult calModuleGetEntry(CALfunc* func, CALcontext context, CALmodule module,
                            const CALchar* entry);
CALresult calModuleGetName(CALname* name, CALcontext context, CALmodule module,
                           const CALchar* variable);
CALresult calModuleGetFuncInfo(CALfuncInfo* info, CALcontext context, CALmodule module,
                               CALfunc func);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
