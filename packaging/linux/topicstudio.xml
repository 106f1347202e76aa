<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-topicstudio-project">
    <comment>Topic Studio project</comment>
    <comment xml:lang="zh_CN">Topic Studio 项目</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="topicstudio"/>
    <glob pattern="*.topics"/>
  </mime-type>
</mime-info>
