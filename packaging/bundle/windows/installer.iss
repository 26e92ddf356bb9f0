; Inno Setup's recipe. packaging/build_bundle.py defines Version, Program and Icon.
[Setup]
AppId=MIObserver
AppName=MI Observer
AppVersion={#Version}
; For this user alone, in %LOCALAPPDATA%\Programs. Sessions and models are elsewhere, and outlive an uninstall.
PrivilegesRequired=lowest
DefaultDirName={autopf}\MI Observer
DisableDirPage=yes
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\MI Observer.exe
WizardStyle=modern
SolidCompression=yes

[InstallDelete]
; An older version's libraries would be found beside the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Program}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\MI Observer"; Filename: "{app}\MI Observer.exe"

[Run]
Filename: "{app}\MI Observer.exe"; Description: "Open MI Observer"; Flags: postinstall nowait skipifsilent
Filename: "ms-settings:privacy-microphone"; Description: "Check that desktop apps may use the microphone"; Flags: postinstall shellexec skipifsilent unchecked
