; Inno Setup's recipe; build.py runs it.
[Setup]
AppName=Topic Studio
AppVersion={#Version}
DefaultDirName={autopf}\Topic Studio
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
Compression=lzma2
SolidCompression=yes
UninstallDisplayIcon={app}\Topic Studio.exe

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#App}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Topic Studio"; Filename: "{app}\Topic Studio.exe"
Name: "{autodesktop}\Topic Studio"; Filename: "{app}\Topic Studio.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.topics"; ValueType: string; ValueData: "TopicStudio.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\TopicStudio.Project"; ValueType: string; ValueData: "Topic Studio project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\TopicStudio.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\Topic Studio.exe,0"
Root: HKA; Subkey: "Software\Classes\TopicStudio.Project\shell\open\command"; ValueType: string; ValueData: """{app}\Topic Studio.exe"" ""%1"""

[Run]
Filename: "{app}\Topic Studio.exe"; Description: "Start Topic Studio"; Flags: postinstall nowait skipifsilent
