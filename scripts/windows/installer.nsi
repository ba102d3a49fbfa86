; Installs for one user, with no administrator. build.py defines VERSION, TREE, RUNTIME and INSTALLER.
; The user's work is in their own files and in %LOCALAPPDATA%\neuronscope, which nothing here touches.

Target amd64-unicode
!ifdef QUICK
    SetCompress off
!else
    SetCompressor /SOLID lzma
    SetCompressorDictSize 64
!endif

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define PYTHON "$INSTDIR\${RUNTIME}"
!define ICON "${PYTHON}\neuronscope.ico"
!define LAUNCH '-I "${PYTHON}\launch.py"'
!define KIND "Neuronscope.Experiment"
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Neuronscope"

Name "Neuronscope"
OutFile "${INSTALLER}"
BrandingText "Neuronscope ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
InstallDir "$LOCALAPPDATA\Programs\Neuronscope"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"

!define MUI_ICON "${TREE}/${RUNTIME}/neuronscope.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${TREE}/../welcome.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_TEXT "$(Installed)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Open
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WorkIsKept)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Korean

!macro Text name english korean
    LangString ${name} ${LANG_ENGLISH} "${english}"
    LangString ${name} ${LANG_KOREAN} "${korean}"
!macroend
!insertmacro Text Welcome \
    "This installs Neuronscope for you alone, with all that it needs.$\n$\nAn earlier version is replaced, and your work is kept." \
    "현재 사용자 계정에 Neuronscope와 필요한 구성 요소를 모두 설치합니다.$\n$\n이전 버전이 있으면 교체하며, 작업은 그대로 남습니다."
!insertmacro Text Installed "Neuronscope is in the Start menu." "시작 메뉴에서 Neuronscope를 열 수 있습니다."
!insertmacro Text TooOld "Neuronscope needs Windows 10 or later." "Neuronscope에는 Windows 10 이상이 필요합니다."
!insertmacro Text StillOpen "Neuronscope is open. Save your work, close it, and try again." \
    "Neuronscope가 열려 있습니다. 작업을 저장하고 창을 닫은 뒤 다시 시도하세요."
!insertmacro Text Preparing "Preparing the first launch…" "첫 실행을 준비하는 중…"
!insertmacro Text Experiment "Neuronscope experiment" "Neuronscope 실험"
!insertmacro Text WorkIsKept "Neuronscope will be removed. Your files, unsaved work and lesson progress are kept." \
    "Neuronscope를 제거합니다. 내 파일, 저장하지 않은 작업, 레슨 진도는 그대로 남습니다."

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "Neuronscope"
VIAddVersionKey /LANG=0 FileDescription "Neuronscope Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

; A program that is running cannot be opened for writing. Removing the files under it would lose its work.
!macro WaitUntilClosed program
    ${DoWhile} ${FileExists} "${PYTHON}\${program}"
        ClearErrors
        FileOpen $0 "${PYTHON}\${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDRETRY`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

!macro RemovePython
    !insertmacro WaitUntilClosed pythonw.exe
    !insertmacro WaitUntilClosed python.exe
    RMDir /r "${PYTHON}"
!macroend

!macro TellExplorer
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Function Open
    Exec '"${PYTHON}\pythonw.exe" ${LAUNCH}'
FunctionEnd

Section
    !insertmacro RemovePython
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    File /r "${TREE}/*"

    SetOutPath "$DOCUMENTS" ; where the shortcuts start, and so where files are first saved
    CreateShortcut "$SMPROGRAMS\Neuronscope.lnk" "${PYTHON}\pythonw.exe" '${LAUNCH}' "${ICON}"
    CreateShortcut "$SMPROGRAMS\Neuronscope Prompt.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=${PYTHON};%PATH%"'

    WriteRegStr HKCU "${CLASSES}\.nscope" "" "${KIND}"
    WriteRegStr HKCU "${CLASSES}\${KIND}" "" "$(Experiment)"
    WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "${ICON}"
    WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open" "FriendlyAppName" "Neuronscope"
    WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"${PYTHON}\pythonw.exe" ${LAUNCH} "%1"'
    !insertmacro TellExplorer

    WriteRegStr HKCU "${LISTING}" "DisplayName" "Neuronscope"
    WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${LISTING}" "DisplayIcon" "${ICON}"
    WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
    WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${LISTING}" "EstimatedSize" $0

    ; Python compiles a module when it first imports it, which is better done here than behind a window.
    DetailPrint "$(Preparing)"
    nsExec::Exec '"${PYTHON}\python.exe" -I -c "import neuronscope.gui.window.main_window, numba, pandas, \
        sklearn.datasets, sklearn.model_selection, sklearn.linear_model, seaborn"'
    Pop $0
SectionEnd

Section Uninstall
    !insertmacro RemovePython
    Delete "$INSTDIR\Licences.txt"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR" ; stays if the user has put anything in it
    Delete "$SMPROGRAMS\Neuronscope.lnk"
    Delete "$SMPROGRAMS\Neuronscope Prompt.lnk"
    ReadRegStr $0 HKCU "${CLASSES}\.nscope" ""
    ${If} $0 == "${KIND}"
        DeleteRegKey HKCU "${CLASSES}\.nscope"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\${KIND}"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro TellExplorer
SectionEnd
