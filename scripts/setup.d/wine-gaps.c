// Two things that Go programs need and Wine 8 lacks. It is built as bcryptprimitives.dll, which each
// Go program loads as it starts, so that the tests can run a release's binary as it is.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, (ULONG)size); }

static LONG(WINAPI *wines_own)(HANDLE, void *, void *, ULONG, int);

// os.RemoveAll tries a newer way to delete. It takes the older one if Windows answers "not
// supported", but Wine answers "not implemented".
static LONG WINAPI set_information(HANDLE file, void *status, void *data, ULONG size, int kind) {
  const int disposition_ex = 64;
  const LONG not_supported = 0xC00000BB;
  return kind == disposition_ex ? not_supported : wines_own(file, status, data, size, kind);
}

// Points this process's export of NtSetInformationFile at ours. Go looks it up later.
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *unused) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  BYTE *ntdll = (BYTE *)GetModuleHandleA("ntdll.dll");
  IMAGE_NT_HEADERS *header = (void *)(ntdll + ((IMAGE_DOS_HEADER *)ntdll)->e_lfanew);
  IMAGE_EXPORT_DIRECTORY *exports = (void *)(ntdll + header->OptionalHeader.DataDirectory[0].VirtualAddress);
  DWORD *offsets = (void *)(ntdll + exports->AddressOfFunctions), protection;
  wines_own = (void *)GetProcAddress((HMODULE)ntdll, "NtSetInformationFile");
  ULONG_PTR offset = (BYTE *)set_information - ntdll;
  if (offset > MAXDWORD) return FALSE; // The setup links us just above ntdll.
  for (DWORD i = 0; i < exports->NumberOfFunctions; i++) {
    if (ntdll + offsets[i] == (BYTE *)wines_own && VirtualProtect(&offsets[i], sizeof(DWORD), PAGE_READWRITE, &protection)) {
      offsets[i] = (DWORD)offset;
    }
  }
  return TRUE;
}
